import type { Context } from "@/lib/access/context";
import { PosternError } from "@/lib/base/errors";
import { findEndpoint } from "@/lib/delivery/endpoints/get-endpoint";
import { commitPost } from "@/lib/ingest/commit/commit";
import { findFeedingSource, findSource } from "@/lib/ingest/sources/read-sources";
import type { Sample, SendSampleInput } from "@/lib/ingest/sources/schemas";
import { makeExample } from "@/lib/log/events/example-event";

/** Stores and delivers a made-up event like a real one, but does not count as a sign of life from Meta. */
export async function sendSample(
  context: Context,
  sourceId: string,
  input: SendSampleInput,
): Promise<Sample> {
  const { db, clock, hotSql, workspaceId } = context;
  await (context.side === "parent" ? findFeedingSource : findSource)(db, workspaceId, sourceId);
  const onlyEndpointId = input.endpoint_id ?? null;
  if (onlyEndpointId && (await findEndpoint(db, workspaceId, onlyEndpointId)).collectsFromSeq === null) {
    throw new PosternError("conflict", "Verify the endpoint first: until then it collects no events.");
  }
  const receivedAt = clock.now();
  const { fact, raw } = makeExample(input.event_type, receivedAt);
  const post = { sourceId, receivedAt, raw, facts: [fact], sample: { onlyEndpointId } };
  const { events, deliveryIds, wake } = await hotSql.transaction((transaction) =>
    commitPost(context, transaction, workspaceId, post),
  );
  wake();

  const [event] = events;
  if (!event) throw new Error("A sample's dedupe key was already in the log.");
  return {
    event_id: event.id,
    event_type: event.type,
    seq: event.seq,
    test: true,
    delivery_ids: deliveryIds(),
  };
}
