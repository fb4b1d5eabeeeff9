import { sql } from "@/lib/base/db/sql";
import type { TaskStep } from "@/lib/base/tasks/tasks";
import { lockInbox } from "@/lib/inbox/lock-inbox";
import { addMarks } from "@/lib/inbox/usage/marks";
import { MESSAGE_TYPES } from "@/lib/log/messages/parts";
import { readEvents } from "@/lib/log/store/read";
import { countOutbound, outboundNoteOf } from "./count-usage";
import { Known } from "./known";
import { entryOf, loadFor } from "./reduce";

const STEP_EVENTS = 2000;
const STEP_BYTES = 4 * 1024 * 1024;

/**
 * A step of the task that counts the events which the inbox had applied before it kept figures: those up to the
 * `seq` that is the task's total. It goes newest first, since recent days are the first to be looked at. The inbox
 * counts new events meanwhile, and it does not matter which of the two comes to a message first.
 */
export const countHistory: TaskStep = async ({ vault }, transaction, { workspaceId, done, total }) => {
  await lockInbox(transaction, workspaceId);
  const lastSeq = (total ?? 0) - done;
  const { events, more } = await readEvents(transaction, workspaceId, {
    where: sql`e.seq <= ${lastSeq}::bigint`,
    order: "desc",
    limit: STEP_EVENTS,
    maxBytes: STEP_BYTES,
  });
  const entries = events
    .filter(({ type, isTest, data }) => MESSAGE_TYPES.has(type) && !isTest && data !== null)
    .map(entryOf);
  const known = new Known(workspaceId);
  await loadFor(transaction, known, entries);
  const notes = entries.flatMap(({ event, sightings }) =>
    sightings.flatMap((sighting) => outboundNoteOf(sighting, event.wabaId) ?? []),
  );
  const { marks } = await countOutbound(vault, transaction, known, notes);
  await addMarks(transaction, workspaceId, marks);
  const seqLeft = more ? (events.at(-1)?.seq ?? 1) - 1 : 0;
  return { done: lastSeq - seqLeft, isFinished: !more };
};
