import type { Context } from "@/lib/auth/context";
import { showAnswer } from "@/lib/core/answer";
import { SECOND } from "@/lib/core/clock";
import { newId } from "@/lib/core/ids";
import { envelopeParts } from "@/lib/events/envelope";
import { exampleEvent, makeExample } from "@/lib/events/example-event";
import { openDestination, signatureHeaders } from "./destination";
import { findEndpoint } from "./get-endpoint";
import { protocolHeaders } from "./protocol-headers";
import type { TestResult } from "./schemas";
import { includesRaw } from "./subscription";

const TEST_TIMEOUT_MS = 10 * SECOND;

/** One request that looks like a delivery, but is not stored and does not count for the circuit. */
export async function sendTest(context: Context, id: string, eventType: string): Promise<TestResult> {
  const { db, clock, outbound, vault, workspaceId } = context;
  const endpoint = await findEndpoint(db, workspaceId, id);
  const now = clock.now();
  const example = makeExample(eventType, now);
  const event = exampleEvent(example, newId("evt", now), now);
  const body = envelopeParts(event, includesRaw(endpoint) ? example.raw : undefined);
  const destination = openDestination(vault, endpoint, now);
  const headers = {
    ...destination.customHeaders,
    ...protocolHeaders({
      eventId: event.id,
      eventType: event.type,
      deliveryId: newId("dlv", now),
      number: 1,
      receivedAt: now,
      startedAt: now,
    }),
    ...signatureHeaders(destination, body, now),
  };
  const answer = await outbound.post({ url: destination.url, headers, body, timeoutMs: TEST_TIMEOUT_MS });
  return { event_id: event.id, event_type: event.type, ...showAnswer(answer) };
}
