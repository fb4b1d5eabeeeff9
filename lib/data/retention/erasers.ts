import { dropStoredAnswers } from "@/lib/access/idempotency/forget-answers";
import type { Transaction } from "@/lib/base/db/database";
import { expireInbox } from "@/lib/data/erasure/expire-inbox";
import { ERASED_CONTENT } from "@/lib/log/events/retention-window";
import { deliveryIdsOf, type SeqRange } from "./seq-range";

/** Removes from one place what it holds of a batch of expired events. */
export type Eraser = (transaction: Transaction, range: SeqRange) => Promise<unknown>;

const eraseAttempts: Eraser = (transaction, range) => transaction.$executeRaw`
  UPDATE attempts SET body_excerpt = NULL, response_headers = NULL, request_headers = '{}'
  WHERE delivery_id = ANY (${deliveryIdsOf(range)})`;

/** Answers are kept for a day, so the only ones with content this old are those of single replays. */
const eraseStoredAnswers: Eraser = async (transaction, { workspaceId, firstSeq, lastSeq }) => {
  const events = await transaction.event.findMany({
    where: { workspaceId, seq: { gte: firstSeq, lte: lastSeq } },
    select: { id: true },
  });
  await dropStoredAnswers(
    transaction,
    workspaceId,
    events.map(({ id }) => id),
  );
};

/** The events of one body were stored in one commit, so they all expire in the same moment. */
const eraseBodies: Eraser = (transaction, { workspaceId, firstSeq, lastSeq }) =>
  transaction.body.deleteMany({ where: { workspaceId, seq: { gte: firstSeq, lte: lastSeq } } });

const eraseEvents: Eraser = (transaction, { workspaceId, firstSeq, lastSeq }) =>
  transaction.event.updateMany({
    where: { workspaceId, seq: { gte: firstSeq, lte: lastSeq } },
    data: ERASED_CONTENT,
  });

/**
 * Every place that holds an event's content or identifiers. They run in this order in one transaction. Events
 * come last: the others may read them, and a repeat from Meta waits while their rows are locked.
 */
export const ERASERS: Eraser[] = [expireInbox, eraseAttempts, eraseStoredAnswers, eraseBodies, eraseEvents];
