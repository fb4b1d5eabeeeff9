import { sql } from "@/lib/base/db/sql";
import type { TaskStep } from "@/lib/base/tasks/tasks";
import { lockInbox } from "@/lib/inbox/lock-inbox";
import { parseEvent } from "@/lib/log/messages/logged-event";
import { messageRowIds } from "@/lib/log/messages/message-id";
import { MESSAGE_TYPES, partsOf } from "@/lib/log/messages/parts";
import { stemOf } from "@/lib/log/messages/twins";
import { readEvents } from "@/lib/log/store/read";
import { countMessages } from "./count-messages";
import { addMarks, type Mark } from "./marks";
import { outcomeOf } from "./outcome";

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
  const rowIdOf = messageRowIds(vault, workspaceId);
  const news = events
    .filter(({ type, isTest, data }) => MESSAGE_TYPES.has(type) && !isTest && data !== null)
    .flatMap((event) => partsOf(parseEvent(event)))
    .flatMap((part) => {
      const outcome = outcomeOf(part);
      if (!outcome) return [];
      return { message: { id: rowIdOf(part.key), stem: stemOf(workspaceId, part.key), seq: part.seq }, outcome };
    });
  const { bucketIds } = await countMessages(transaction, workspaceId, news);
  const marks = news.map(({ message }): Mark => ({ ...message, bucketId: bucketIds.get(message.id) as string }));
  if (marks.length > 0) await addMarks(transaction, workspaceId, marks);
  const seqLeft = more ? (events.at(-1)?.seq ?? 1) - 1 : 0;
  return { done: lastSeq - seqLeft, isFinished: !more };
};
