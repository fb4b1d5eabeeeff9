import type { Context } from "@/lib/access/context";
import { SECOND } from "@/lib/base/clock";
import { invalidField } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { safeToRetry } from "@/lib/base/process/as-refusal";
import { needsRaw } from "@/lib/delivery/requests/build-request";
import { openDestination } from "@/lib/delivery/requests/destination";
import { sendRequest, showOutcome } from "@/lib/delivery/requests/send-request";
import { makeSnapshots } from "@/lib/delivery/snapshots/make-snapshots";
import { CALLERS_PATIENCE_MS, sandboxBusy } from "@/lib/delivery/transforms/run-transform";
import { exampleEvent, makeExample } from "@/lib/log/events/example-event";
import { findEndpoint } from "./get-endpoint";
import type { TestResult } from "./schemas";

const TEST_TIMEOUT_MS = 10 * SECOND;

/** One request that looks like a delivery, but is not stored and does not count for the circuit. */
export async function sendTest(context: Context, id: string, eventType: string): Promise<TestResult> {
  const { db, clock, vault, workspaceId } = context;
  const endpoint = await findEndpoint(db, workspaceId, id);
  const now = clock.now();
  const example = makeExample(eventType, now);
  const event = exampleEvent(example, newId("evt", now), now);
  const destination = openDestination(vault, endpoint, now);
  const { format } = destination;
  if (format.takes?.(event.type) === false)
    throw invalidField("event_type", `The ${format.name} format has no such event. Choose one from Meta.`);
  const [made] = format.needsSnapshot ? await makeSnapshots(db, vault, workspaceId, [event]) : [];
  const payload = {
    event: { ...event, snapshot: made?.body },
    raw: needsRaw(endpoint) ? example.raw : undefined,
  };
  const sending = {
    deliveryId: newId("dlv", now),
    number: 1,
    timeoutMs: endpoint.timeoutMs ?? TEST_TIMEOUT_MS,
    startBy: performance.now() + CALLERS_PATIENCE_MS,
  };
  const sent = await safeToRetry(sendRequest(context, destination, payload, sending), context.log);
  if (!sent) throw sandboxBusy();
  return { event_id: event.id, event_type: event.type, ...showOutcome(sent.answer, sent.transformed) };
}
