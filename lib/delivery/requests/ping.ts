import { randomBytes } from "node:crypto";
import { z } from "zod";
import { SECOND } from "@/lib/base/clock";
import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import { showAnswer, type ShownAnswer } from "@/lib/base/http/answer";
import type { Services } from "@/lib/base/process/services";
import { BASE_HEADERS } from "@/lib/delivery/formats/protocol-headers";
import { openDestination, type Destination, type SealedDestination } from "./destination";
import { handshake } from "./handshake";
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

async function postChallenge(
  { outbound, clock }: Services,
  endpointId: string,
  { url, format, secrets, customHeaders }: Destination,
): Promise<ShownAnswer> {
  const now = clock.now();
  const challenge = randomBytes(16).toString("hex");
  const body = [
    Buffer.from(JSON.stringify({ type: PING_TYPE, challenge, endpoint_id: endpointId, created_at: now })),
  ];
  const headers = {
    ...customHeaders,
    ...BASE_HEADERS,
    "X-WhaBuzz-Event-Type": PING_TYPE,
    ...format.sign(secrets, { id: `ping_${challenge}`, body, now }),
  };
  const answer = showAnswer(await outbound.post({ url, headers, body, timeoutMs: PING_TIMEOUT_MS }));

  if (answer.error === "timeout")
    return {
      ...answer,
      fix: format.verifiedBy === "any_2xx" ? "Answer 2xx within 5 seconds." : HOW_TO_ANSWER,
    };
  if (!answer.succeeded || format.verifiedBy === "any_2xx" || echoes(answer.body_excerpt ?? "", challenge))
    return answer;
  return {
    ...answer,
    succeeded: false,
    explanation: `The receiver answered ${answer.http_status}, but not with the challenge.`,
    fix: HOW_TO_ANSWER,
  };
}

/** Asks the endpoint's URL to prove that it expects Postern, in the way of its format. */
export async function ping(
  services: Services,
  endpoint: SealedDestination & Pick<EndpointRow, "id" | "sealedVerifyToken">,
): Promise<Verification> {
  const { vault, clock } = services;
  const now = clock.now();
  const destination = openDestination(vault, endpoint, now);
  const { response_headers, ...answer } =
    destination.format.verifiedBy === "handshake" && endpoint.sealedVerifyToken
      ? await handshake(
          services,
          destination.url,
          vault.open(endpoint.sealedVerifyToken),
          destination.customHeaders,
        )
      : await postChallenge(services, endpoint.id, destination);
  return { ...answer, at: now.toISOString() };
}
