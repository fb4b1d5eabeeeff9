import { randomBytes } from "node:crypto";
import { z } from "zod";
import { showAnswer } from "@/lib/core/answer";
import { SECOND } from "@/lib/core/clock";
import type { Endpoint as EndpointRow } from "@/lib/infra/db/generated/client";
import type { Services } from "@/lib/infra/services";
import { openDestination, signatureHeaders } from "./destination";
import { BASE_HEADERS } from "./protocol-headers";
import type { Verification } from "./schemas";

const PING_TYPE = "webhook.verify";
const PING_TIMEOUT_MS = 5 * SECOND;
const HOW_TO_ANSWER =
  'When "type" is "webhook.verify", answer 2xx within 5 seconds with the body\'s "challenge", as text or as {"challenge": "…"}.';

function echoes(answer: string, challenge: string): boolean {
  if (answer.trim() === challenge) return true;
  try {
    return z.object({ challenge: z.literal(challenge) }).safeParse(JSON.parse(answer)).success;
  } catch {
    return false;
  }
}

/** Asks the endpoint's URL to prove that it expects Postern. */
export async function ping(
  { outbound, vault, clock }: Services,
  endpoint: EndpointRow,
): Promise<Verification> {
  const now = clock.now();
  const challenge = randomBytes(16).toString("hex");
  const body = [
    Buffer.from(JSON.stringify({ type: PING_TYPE, challenge, endpoint_id: endpoint.id, created_at: now })),
  ];
  const destination = openDestination(vault, endpoint, now);
  const headers = {
    ...destination.customHeaders,
    ...BASE_HEADERS,
    "X-WhaBuzz-Event-Type": PING_TYPE,
    ...signatureHeaders(destination, body, now),
  };
  const { response_headers, ...answer } = showAnswer(
    await outbound.post({ url: destination.url, headers, body, timeoutMs: PING_TIMEOUT_MS }),
  );

  const verification = { ...answer, at: now.toISOString() };
  if (answer.error === "timeout") return { ...verification, fix: HOW_TO_ANSWER };
  if (!answer.succeeded || echoes(answer.body_excerpt ?? "", challenge)) return verification;
  return {
    ...verification,
    succeeded: false,
    explanation: `The receiver answered ${answer.http_status}, but not with the challenge.`,
    fix: HOW_TO_ANSWER,
  };
}
