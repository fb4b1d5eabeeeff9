import type { Context } from "@/lib/access/context";
import { PosternError } from "@/lib/base/errors";
import type { Format } from "@/lib/delivery/formats/format";
import { loadSnapshots } from "@/lib/delivery/snapshots/load-snapshots";
import { readBodies } from "@/lib/log/store/read";
import type { StoredEvent } from "@/lib/log/store/stored-event";
import type { Payload } from "./build-request";

async function snapshotOf(context: Context, seq: number): Promise<Uint8Array> {
  const snapshot = (await loadSnapshots(context, context.workspaceId, [seq])).get(seq);
  if (snapshot) return snapshot;
  throw new PosternError("unavailable", "The inbox has yet to reach this event. Try again shortly.", {
    retry_after_seconds: 1,
  });
}

/** One event with all that a format needs, for the inspector and the preview. */
export async function loadPayload(
  context: Context,
  event: StoredEvent,
  format: Format,
  withRaw: boolean,
): Promise<Payload> {
  const bodies = withRaw ? await readBodies(context.db, context.workspaceId, [event.bodySeq]) : undefined;
  const snapshot = format.needsSnapshot ? await snapshotOf(context, event.seq) : undefined;
  return { event: { ...event, snapshot }, raw: bodies && (bodies.get(event.bodySeq) ?? null) };
}
