import { BLOCKED_ADDRESS } from "./address-guard";
import type { AttemptError } from "./attempt-errors";

const KINDS: [code: RegExp, kind: AttemptError][] = [
  [new RegExp(`^${BLOCKED_ADDRESS}$`), "blocked_address"],
  [/^(ETIMEDOUT|UND_ERR_(CONNECT|HEADERS|BODY)_TIMEOUT)$/, "timeout"],
  [/^(ENOTFOUND|ENODATA|EAI_\w+)$/, "dns"],
  [/^ECONNREFUSED$/, "connection_refused"],
  [/^(ECONNRESET|ECONNABORTED|EPIPE|UND_ERR_SOCKET)$/, "connection_reset"],
  [/^(EHOSTUNREACH|ENETUNREACH|EHOSTDOWN|ENETDOWN)$/, "unreachable"],
  [/^(ERR_TLS_|ERR_SSL_|EPROTO$|UNABLE_TO_|INVALID_(CA|PURPOSE)$)|CERT/, "tls"],
  [/^(HPE_|HTTPParserError$|UND_ERR_(HEADERS_OVERFLOW|RES_CONTENT_LENGTH_MISMATCH)$)/, "invalid_response"],
];

/** This machine ran out of something, or Postern gave up the request itself. */
const OWN_FAULTS = /^(EMFILE|ENFILE|ENOBUFS|ENOMEM|UND_ERR_(CLOSED|DESTROYED))$/;

/** Names the receiver's failure, or gives undefined when the fault is Postern's own. */
export function classifyFailure(error: Error): AttemptError | undefined {
  const code = (error as NodeJS.ErrnoException).code ?? error.name;
  if (OWN_FAULTS.test(code)) return undefined;
  return KINDS.find(([pattern]) => pattern.test(code))?.[1] ?? "network";
}
