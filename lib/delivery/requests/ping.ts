import { randomBytes, randomInt } from "node:crypto";
import { z } from "zod";
import { SECOND } from "@/lib/base/clock";
import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import type { ShownAnswer } from "@/lib/base/http/answer";
import { showAnswer } from "@/lib/base/http/show-answer";
import type { Services } from "@/lib/base/process/services";
import { BASE_HEADERS } from "@/lib/delivery/formats/format";
import { signRequest, WORKSPACE_HEADER } from "./build-request";
import { openDestination, type Destination, type SealedDestination } from "./destination";
import type { Verification } from "./schemas";

const PING_TIMEOUT_MS = 5 * SECOND;
const HOW_TO_SHAKE_HANDS =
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
  const answer = showAnswer(await outbound.get({ url, headers, timeoutMs: PING_TIMEOUT_MS }));

  if (answer.http_status === 200 && answer.body_excerpt?.trim() === challenge) return answer;
  if (answer.error !== null && answer.error !== "timeout") return answer;
  const explanation = answer.succeeded
    ? `The receiver answered ${answer.http_status}, but not 200 with the challenge.`
    : answer.explanation;
  return { ...answer, succeeded: false, explanation, fix: HOW_TO_SHAKE_HANDS };
}

const PING_TYPE = "webhook.verify";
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

async function postChallenge(
  { outbound, clock }: Services,
  destination: Destination,
  isAny2xxEnough: boolean,
): Promise<ShownAnswer> {
  const { workspaceId, endpointId } = destination;
  const now = clock.now();
  const challenge = randomBytes(16).toString("hex");
  const body = [
    Buffer.from(JSON.stringify({ type: PING_TYPE, challenge, endpoint_id: endpointId, created_at: now })),
  ];
  const { url, headers } = signRequest(
    destination,
    { ...BASE_HEADERS, "X-WhaBuzz-Event-Type": PING_TYPE, [WORKSPACE_HEADER]: workspaceId },
    { id: `ping_${challenge}`, body, now },
  );
  const answer = showAnswer(await outbound.post({ url, headers, body, timeoutMs: PING_TIMEOUT_MS }));

  if (answer.error === "timeout")
    return {
      ...answer,
      fix: isAny2xxEnough ? "Answer 2xx within 5 seconds." : HOW_TO_ANSWER,
    };
  if (!answer.succeeded || isAny2xxEnough || echoes(answer.body_excerpt ?? "", challenge)) return answer;
  return {
    ...answer,
    succeeded: false,
    explanation: `The receiver answered ${answer.http_status}, but not with the challenge.`,
    fix: HOW_TO_ANSWER,
  };
}

const NOT_PINGED: ShownAnswer = {
  succeeded: true,
  duration_ms: 0,
  http_status: null,
  error: null,
  explanation: "No ping was sent, since verification is none.",
  fix: null,
  response_headers: null,
  body_excerpt: null,
};

type Pinged = SealedDestination & Pick<EndpointRow, "sealedVerifyToken" | "verification">;

async function askForProof(services: Services, endpoint: Pinged, now: Date): Promise<ShownAnswer> {
  const destination = openDestination(services.vault, endpoint, now);
  const method = endpoint.verification ?? destination.format.verifiedBy;
  if (method === "none") return NOT_PINGED;
  if (method !== "handshake" || !endpoint.sealedVerifyToken)
    return postChallenge(services, destination, method === "any_2xx");
  const verifyToken = services.vault.open(endpoint.sealedVerifyToken);
  return handshake(services, destination.url, verifyToken, destination.customHeaders);
}

/** Asks the endpoint's URL to prove that it expects Postern, in the way of its format unless it has chosen another. */
export async function ping(services: Services, endpoint: Pinged): Promise<Verification> {
  const now = services.clock.now();
  const { response_headers, ...answer } = await askForProof(services, endpoint, now);
  return { ...answer, at: now.toISOString() };
}
