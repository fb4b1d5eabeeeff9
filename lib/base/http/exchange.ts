import type { IncomingHttpHeaders } from "node:http";
import type { Dispatcher } from "undici";
import { PosternError } from "@/lib/base/errors";
import { BLOCKED_ADDRESS } from "./address-guard";
import { EXCERPT_BYTES, type Answer } from "./answer";
import type { AttemptError } from "./attempt-errors";
import { isFromIdleConnection } from "./connection";
import { proxyFailureOf } from "./proxy";
import { stoodStillSince, timeLost, wasStarved } from "./standstill";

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
function classifyFailure(error: Error): AttemptError | undefined {
  const code = (error as NodeJS.ErrnoException).code ?? error.name;
  if (OWN_FAULTS.test(code)) return undefined;
  return proxyFailureOf(error) ?? KINDS.find(([pattern]) => pattern.test(code))?.[1] ?? "network";
}

/** A short answer is read to its end so that the connection can be used again. A longer one is cut off. */
const DRAIN_BYTES = 64 * 1024;
/** Just after a standstill, a request may be put on a kept connection whose closing has not been noticed yet. */
const AFTER_STANDSTILL_MS = 100;

/** Follows one request under one deadline for all of it: look-up, connection, sending and answer. */
export class Exchange implements Dispatcher.DispatchHandler {
  private readonly startedAt = performance.now();
  private readonly lostBefore = timeLost();
  private readonly deadline: NodeJS.Timeout;
  private controller: Dispatcher.DispatchController | undefined;
  private httpStatus: number | null = null;
  private headers: Record<string, string> | null = null;
  private readonly chunks: Buffer[] = [];
  private bytesRead = 0;
  private settled = false;

  constructor(
    private readonly timeoutMs: number,
    private readonly resolve: (answer: Answer) => void,
    private readonly reject: (ownFault: Error) => void,
    /** Sends the request again on a new connection. It is called at most once. */
    private sendAgain: ((exchange: Exchange) => void) | undefined,
  ) {
    // Timers run before sockets are read, and the answer may be waiting there.
    this.deadline = setTimeout(() => setImmediate(() => this.settled || this.onDeadline()), timeoutMs);
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    if (this.settled) this.abort();
    // After a freeze, a connection can open before the timer fires. A request sent so late could overtake a newer one.
    else if (performance.now() - this.startedAt > this.timeoutMs) this.onDeadline();
  }

  onResponseStart(
    _controller: Dispatcher.DispatchController,
    status: number,
    headers: IncomingHttpHeaders,
  ): void {
    if (status < 200) return;
    this.httpStatus = status;
    for (const name in headers) {
      const value = headers[name];
      if (Array.isArray(value)) headers[name] = value.join(", ");
    }
    this.headers = headers as Record<string, string>;
  }

  onResponseData(_controller: Dispatcher.DispatchController, chunk: Buffer): void {
    if (this.bytesRead < EXCERPT_BYTES) this.chunks.push(chunk);
    this.bytesRead += chunk.length;
    if (this.bytesRead <= DRAIN_BYTES) return;
    this.settle(null);
    this.abort();
  }

  onResponseEnd(): void {
    this.settle(null);
  }

  onResponseError(_controller: Dispatcher.DispatchController, error: Error): void {
    const failure = classifyFailure(error) ?? error;
    const { sendAgain } = this;
    this.sendAgain = undefined;
    const isUnanswered = !this.settled && this.httpStatus === null;
    if (sendAgain && isUnanswered && failure === "connection_reset" && isFromIdleConnection(error))
      return sendAgain(this);
    this.settle(failure === "connection_reset" ? this.unlessStoodStill(failure) : failure);
  }

  private onDeadline(): void {
    this.settle(this.unlessStoodStill("timeout"));
    this.abort();
  }

  private unlessStoodStill(failure: AttemptError): AttemptError | Error {
    return stoodStillSince(this.startedAt - AFTER_STANDSTILL_MS) ||
      wasStarved(this.lostBefore, this.timeoutMs)
      ? new PosternError("unavailable", "Postern stood still during its request to the receiver. Try again.")
      : failure;
  }

  private abort(): void {
    this.controller?.abort(new Error("Postern ended the request."));
  }

  /** Once a status has arrived it is the answer, whatever becomes of the body. */
  private settle(failure: AttemptError | Error | null): void {
    if (this.settled) return;
    this.settled = true;
    clearTimeout(this.deadline);
    const answered = this.httpStatus !== null;
    if (!answered && failure instanceof Error) return this.reject(failure);
    this.resolve({
      httpStatus: this.httpStatus,
      error: answered || failure instanceof Error ? null : failure,
      headers: this.headers,
      excerpt: answered ? Buffer.concat(this.chunks, Math.min(this.bytesRead, EXCERPT_BYTES)) : null,
      durationMs: Math.round(performance.now() - this.startedAt),
    });
  }
}
