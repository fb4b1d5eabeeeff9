import type { Context } from "@/lib/access/context";
import { SECOND } from "@/lib/base/clock";
import { invalidField } from "@/lib/base/errors";
import { showAnswer } from "@/lib/base/http/show-answer";
import { newId } from "@/lib/base/ids";
import { safeToRetry } from "@/lib/base/process/as-refusal";
import { buildRequest, needsRaw } from "@/lib/delivery/requests/build-request";
import { openDestination } from "@/lib/delivery/requests/destination";
import { makeSnapshots } from "@/lib/delivery/snapshots/make-snapshots";
import { exampleEvent, makeExample } from "@/lib/log/events/example-event";
import { findEndpoint } from "./get-endpoint";
import type { TestResult } from "./schemas";

const TEST_TIMEOUT_MS = 10 * SECOND;

/** One request that looks like a delivery, but is not stored and does not count for the circuit. */
export async function sendTest(context: Context, id: string, eventType: string): Promise<TestResult> {
  const { db, clock, outbound, vault, workspaceId } = context;
  const endpoint = await findEndpoint(db, workspaceId, id);
  const now = clock.now();
  const example = makeExample(eventType, now);
  const event = exampleEvent(example, newId("evt", now), now);
  const destination = openDestination(vault, endpoint, now);
  const { format } = destination;
  if (format.takes?.(event.type) === false)
    throw invalidField("event_type", `The ${format.name} format has no such event. Choose one from Meta.`);
  const [made] = format.needsSnapshot ? await makeSnapshots(db, vault, workspaceId, [event]) : [];
  const { url, headers, body } = buildRequest(
    destination,
    { event: { ...event, snapshot: made?.body }, raw: needsRaw(endpoint) ? example.raw : undefined },
    { deliveryId: newId("dlv", now), number: 1, startedAt: now },
  );
  const answer = await safeToRetry(
    outbound.post({ url, headers, body, timeoutMs: TEST_TIMEOUT_MS }),
    context.log,
  );
  return { event_id: event.id, event_type: event.type, ...showAnswer(answer) };
}
