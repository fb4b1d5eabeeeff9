import { ApiError } from "./api-error";

/** After this long, the same request is meant as a new one. */
const RETRY_WINDOW_MS = 3_600_000;

interface OpenRequest {
  key: string;
  triedAt: number;
  underWay?: Promise<unknown>;
}

/** The requests whose outcome is not known yet, by their content. */
const open = new Map<string, OpenRequest>();

/** Whether the key has had its last answer, which it would only repeat, so that another try needs a new one. */
function isFinal(error: unknown): boolean {
  if (!(error instanceof ApiError) || error.details.reason === "in_progress") return false;
  if (error.isRepeated || error.details.reason !== undefined) return true;
  // These can come before the key is looked at, and then say nothing of an earlier try.
  return !["unavailable", "unauthorized", "rate_limited"].includes(error.code);
}

/** Whoever has changed something else since a lost answer is no longer trying again. */
export function forgetLostRequests(): void {
  for (const [content, { underWay }] of open) if (!underWay) open.delete(content);
}

/**
 * Calls `send` with an Idempotency-Key that stays the same for the same `content` until its outcome is known.
 * While it is under way, asking again joins it.
 */
export function sendOnce(content: string, send: (key: string) => Promise<unknown>): Promise<unknown> {
  const earlier = open.get(content);
  if (earlier?.underWay) return earlier.underWay;

  const triedAt = Date.now();
  const isRetry = earlier !== undefined && triedAt - earlier.triedAt < RETRY_WINDOW_MS;
  // `randomUUID` is missing on a page that is served over plain HTTP.
  const key = isRetry ? earlier.key : crypto.getRandomValues(new Uint32Array(4)).join("-");
  const underWay = send(key).then(
    (answer) => {
      open.delete(content);
      return answer;
    },
    (error: unknown) => {
      if (isFinal(error)) open.delete(content);
      else open.set(content, { key, triedAt });
      throw error;
    },
  );
  open.set(content, { key, triedAt, underWay });
  return underWay;
}
