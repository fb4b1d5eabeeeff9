/** Why a request to a receiver got no answer, in words for an operator. */
const ATTEMPT_ERRORS = {
  timeout: {
    explanation: "The receiver did not answer in time.",
    fix: "Answer 2xx as soon as the event is stored, and do the slow work afterwards. A first attempt has 3 seconds, later ones 10.",
  },
  dns: {
    explanation: "The URL's host name could not be resolved.",
    fix: "Check the spelling of the host name and its DNS records. Postern looks the name up itself, also behind a proxy.",
  },
  connection_refused: {
    explanation: "Nothing accepts connections at the URL's host and port.",
    fix: "Start the receiver, or correct the port in the URL.",
  },
  connection_reset: {
    explanation: "The receiver closed the connection before it answered.",
    fix: "Look in the receiver's log for a crash, and in its proxy's for a limit on body size or time.",
  },
  unreachable: {
    explanation: "There is no route from Postern to the receiver's address.",
    fix: "Check the firewall and the network between Postern and the receiver.",
  },
  tls: {
    explanation: "The TLS handshake failed.",
    fix: "Check that the port speaks HTTPS, and that the certificate is current, names this host and is sent with its whole chain. For a private CA, start Postern with NODE_EXTRA_CA_CERTS set to its certificate's file.",
  },
  blocked_address: {
    explanation: "The URL leads to an address that is not public, or uses http outside the allowed networks.",
    fix: "Use a public https address, or add the receiver's network to POSTERN_ALLOWED_NETWORKS.",
  },
  invalid_response: {
    explanation: "The answer was not valid HTTP.",
    fix: "Check that the URL's scheme and port lead to an HTTP server, and that its headers are not too large.",
  },
  proxy_unreachable: {
    explanation: "The outbound proxy could not be reached, so nothing was sent.",
    fix: "Start the proxy, or correct the scheme, host and port in POSTERN_OUTBOUND_PROXY. An https proxy's certificate must be trusted.",
  },
  proxy_unauthorized: {
    explanation: "The outbound proxy did not accept Postern's login, so nothing was sent.",
    fix: "Put the right user and password into POSTERN_OUTBOUND_PROXY, as in http://user:password@host:3128.",
  },
  proxy_refused: {
    explanation: "The outbound proxy's rules forbid this destination, so nothing was sent.",
    fix: "Allow CONNECT to it and its port at the proxy, or list its host in NO_PROXY. The proxy is given a receiver's IP address, not its name.",
  },
  proxy_no_route: {
    explanation: "The outbound proxy could not connect to the destination, so nothing was sent.",
    fix: "Check that the destination is up and that the proxy can reach it. If it is on your own network, list its host in NO_PROXY.",
  },
  network: {
    explanation: "The request failed on the network.",
    fix: "Check that the receiver can be reached from the machine that Postern runs on.",
  },
} as const;

export type AttemptError = keyof typeof ATTEMPT_ERRORS;

export const ATTEMPT_ERROR_NAMES = Object.keys(ATTEMPT_ERRORS) as [AttemptError, ...AttemptError[]];

export interface Diagnosis {
  explanation: string;
  fix: string | null;
}

function fixForStatus(status: number): string {
  if (status < 400) return "Postern never follows a redirect. Set the endpoint's URL to the final address.";
  if (status === 400 || status === 422)
    return "Check that the receiver verifies the signature over the raw body, and accepts every event type that it subscribes to.";
  if (status === 401 || status === 403)
    return "Check that the receiver has this endpoint's secret and verifies the raw body, and that no login or firewall stands in front of it.";
  if (status === 404 || status === 410) return "Check the path in the endpoint's URL.";
  if (status === 405) return "Make the receiver accept POST at this path.";
  if (status === 413)
    return "Raise the receiver's body limit (Meta's POSTs reach 3 MB), or set include_raw to false.";
  if (status === 415) return "Make the receiver accept application/json.";
  if (status === 429) return "Set rate_limit_per_second or a lower max_concurrency on the endpoint.";
  if (status >= 502 && status <= 504)
    return "The receiver is down or overloaded, or its proxy cannot reach it. Check both.";
  return "Look in the receiver's log at the time of this attempt.";
}

export function isSuccess(httpStatus: number | null): boolean {
  return httpStatus !== null && httpStatus >= 200 && httpStatus < 300;
}

export function diagnose(httpStatus: number | null, error: AttemptError | null): Diagnosis {
  if (httpStatus === null) return ATTEMPT_ERRORS[error ?? "network"];
  const explanation = `The receiver answered ${httpStatus}.`;
  return { explanation, fix: isSuccess(httpStatus) ? null : fixForStatus(httpStatus) };
}
