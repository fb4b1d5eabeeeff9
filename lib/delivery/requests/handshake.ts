import { randomInt } from "node:crypto";
import { SECOND } from "@/lib/base/clock";
import { showAnswer, type ShownAnswer } from "@/lib/base/http/answer";
import type { Services } from "@/lib/base/process/services";

const TIMEOUT_MS = 5 * SECOND;
const HOW_TO_ANSWER =
  "Give the verify_token that the receiver expects, and have it answer the GET with 200 and hub.challenge as text.";

/** Makes the GET by which Meta checks a callback URL, and judges the answer as Meta does. */
export async function handshake(
  { outbound }: Services,
  callback: URL,
  verifyToken: string,
  headers: Record<string, string> = {},
): Promise<ShownAnswer> {
  // A number, as Meta's is: many receivers parse it as one.
  const challenge = String(randomInt(10 ** 9, 2 ** 31));
  const query = `hub.mode=subscribe&hub.challenge=${challenge}&hub.verify_token=${encodeURIComponent(verifyToken)}`;
  const url = new URL(callback);
  url.search = url.search ? `${url.search}&${query}` : query;
  const answer = showAnswer(await outbound.get({ url, headers, timeoutMs: TIMEOUT_MS }));

  if (answer.http_status === 200 && answer.body_excerpt?.trim() === challenge) return answer;
  if (answer.error !== null && answer.error !== "timeout") return answer;
  const explanation = answer.succeeded
    ? `The receiver answered ${answer.http_status}, but not 200 with the challenge.`
    : answer.explanation;
  return { ...answer, succeeded: false, explanation, fix: HOW_TO_ANSWER };
}
