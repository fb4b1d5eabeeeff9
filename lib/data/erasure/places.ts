import { dropStoredAnswers } from "@/lib/access/idempotency/forget-answers";
import type { Transaction } from "@/lib/base/db/database";
import { inChunks, sql, type Sql } from "@/lib/base/db/sql";
import { NOT_KEPT } from "@/lib/delivery/backlog/attempts";
import { holdSnapshots } from "@/lib/delivery/snapshots/load-snapshots";
import { showRun } from "@/lib/inbox/automations/runs";
import type { LoggedEvent } from "@/lib/log/messages/logged-event";
import {
  deleteExpiredBodies,
  deleteUnusedBodies,
  redactEvent,
  rewriteBodies,
  stubEvents,
} from "@/lib/log/store/cut";
import { markErased } from "@/lib/log/store/erased-messages";
import { eventsAt, labelsOf, type EventLabel } from "@/lib/log/store/read";
import { bodiesRepeating, mentions, seqsInGroups } from "@/lib/log/store/search";
import { fromStoredText } from "@/lib/log/store/stored-event";
import { bodyWithout } from "@/lib/whatsapp/cut-person";
import { splitBody } from "@/lib/whatsapp/split-body";
import { withoutFacts } from "@/lib/whatsapp/without-facts";
import { exportedEvents, isOthers } from "./exported-events";
import { inbox } from "./inbox-place";
import { media } from "./media-place";
import type { Batch, Forgetting, Place } from "./place";
import { idsToCut } from "./shared-numbers";

/** SQL for an array of the ids of these events' deliveries. */
export function deliveryIdsOf({ workspaceId, seqs }: Batch): Sql {
  return sql`ARRAY(SELECT id FROM deliveries WHERE workspace_id = ${workspaceId}::uuid AND event_seq = ANY (${seqs}::bigint[]))`;
}

/** What a POST says, as if the log had made events of it. */
function eventsIn(body: Buffer, receivedAt: Date): LoggedEvent[] {
  const storedAt = receivedAt.getTime();
  return splitBody(body, receivedAt).facts.map((fact) => ({
    ...fact,
    id: "",
    seq: 0,
    storedAt,
    data: JSON.parse(fact.data),
  }));
}

/** Cuts the person out of those of the POSTs that other events still show. */
export async function cutFromBodies(
  db: Transaction,
  forgetting: Forgetting,
  bodySeqs: number[],
): Promise<void> {
  if (bodySeqs.length === 0) return;
  const { workspaceId, person, own, ids, changed } = forgetting;
  const keys = new Set(own.flatMap(({ dedupeKey }) => fromStoredText(dedupeKey) ?? []));
  const seqs = await rewriteBodies(db, workspaceId, bodySeqs, (body, receivedAt) => {
    const kept = withoutFacts(body, receivedAt, keys);
    return bodyWithout(
      kept,
      idsToCut(person, ids, () => eventsIn(kept, receivedAt)),
    );
  });
  for (const seq of seqs) changed.add(seq);
}

const bodies: Place = {
  holds: { bodies: ["bytes"] },
  async forget(db, forgetting) {
    const { workspaceId, person, own, shared, afterSeq } = forgetting;
    const pointedAt = [...own, ...shared].flatMap(({ bodySeq }) => bodySeq ?? []);
    await cutFromBodies(db, forgetting, [
      ...pointedAt,
      ...(await bodiesRepeating(db, workspaceId, person, afterSeq)),
    ]);
  },
  finish: (db, { workspaceId, seqs }) => deleteUnusedBodies(db, workspaceId, seqs),
  expire: (db, { workspaceId, seqs }) => deleteExpiredBodies(db, workspaceId, seqs),
  exports: "A POST can hold other people, and the events have all that it says of this one.",
};

const snapshots: Place = {
  holds: { snapshots: ["body"] },
  async forget(db, { workspaceId, person, own, shared, changed }) {
    await holdSnapshots(db, workspaceId);
    // In a group, the snapshot of someone else's event can show the person's message, receipt or reaction.
    const groupIds = [...new Set(own.flatMap(({ groupId }) => groupId ?? []))];
    const dropped = await db.$queryRaw<{ seq: number }[]>`
      DELETE FROM snapshots WHERE workspace_id = ${workspaceId}::uuid AND seq = ANY (
        ${shared.map(({ seq }) => seq)}::bigint[] || ARRAY(
          SELECT seq FROM ${seqsInGroups(workspaceId, groupIds)} e JOIN snapshots USING (seq)
          WHERE workspace_id = ${workspaceId}::uuid AND ${mentions(sql`body`, person)}))
      RETURNING seq::float8`;
    for (const { seq } of dropped) changed.add(seq);
  },
  finish: (db, { workspaceId, seqs }) =>
    db.snapshot.deleteMany({ where: { workspaceId, seq: { in: seqs } } }),
  async expire(db, { workspaceId, seqs }) {
    await holdSnapshots(db, workspaceId);
    await db.snapshot.deleteMany({ where: { workspaceId, oldestSeq: { in: seqs } } });
  },
  exports: "They are the events and messages in another format.",
};

const WITHOUT_CONTENT = sql`
  body_excerpt = NULL, response_headers = NULL, packed_response = NULL,
  transformed = CASE WHEN transformed IS NOT NULL THEN ${NOT_KEPT} END`;

const eraseAnswers: Place["expire"] = (db, batch) =>
  db.$executeRaw`UPDATE attempts SET ${WITHOUT_CONTENT} WHERE delivery_id = ANY (${deliveryIdsOf(batch)})`;

/** A receiver may quote what it was sent, and so may a transform's result and its error. */
const attempts: Place = {
  holds: {
    attempts: [
      "body_excerpt",
      "response_headers",
      "request_headers",
      "packed_request",
      "packed_response",
      "transformed",
    ],
  },
  forget: (db, { workspaceId, changed }) => eraseAnswers(db, { workspaceId, seqs: [...changed] }),
  finish: eraseAnswers,
  expire: (db, batch) =>
    db.$executeRaw`UPDATE attempts SET ${WITHOUT_CONTENT}, request_headers = NULL, packed_request = NULL WHERE delivery_id = ANY (${deliveryIdsOf(batch)})`,
  exports: "They are what receivers and transforms made of the events, whose raw can hold other people.",
};

async function eventIdsOf(db: Transaction, { workspaceId, seqs }: Batch): Promise<string[]> {
  const labels = await db.$queryRaw<
    EventLabel[]
  >`SELECT id FROM ${labelsOf(workspaceId)} e WHERE seq = ANY (${seqs}::bigint[])`;
  return labels.map(({ id }) => id);
}

/** The answers that are kept for an Idempotency-Key. One that holds content names its event. */
const storedAnswers: Place = {
  holds: { idempotent_requests: ["sealed_answer"] },
  async forget(db, { workspaceId, own, changed }) {
    const changedIds = await eventIdsOf(db, { workspaceId, seqs: [...changed] });
    await dropStoredAnswers(db, workspaceId, [...own.map(({ id }) => id), ...changedIds]);
  },
  expire: async (db, batch) => dropStoredAnswers(db, batch.workspaceId, await eventIdsOf(db, batch)),
  exports: "They are copies of what the API showed of the events.",
};

const RUNS_EXPORTED_AT_ONCE = 500;

const deleteRuns: Place["expire"] = (db, { workspaceId, seqs }) =>
  db.$executeRaw`DELETE FROM automation_runs WHERE workspace_id = ${workspaceId}::uuid AND event_seq = ANY (${seqs}::bigint[])`;

/** A run's error can quote Meta, which can quote the person's id. `finish` finds a run that was decided during the erasure. */
const automationRuns: Place = {
  holds: { automation_runs: ["actions"] },
  forget: (db, { workspaceId, own }) => deleteRuns(db, { workspaceId, seqs: own.map(({ seq }) => seq) }),
  finish: deleteRuns,
  expire: deleteRuns,
  exports: {
    async *automation_runs({ db, workspaceId }, { own, person }) {
      for (const some of inChunks(own, RUNS_EXPORTED_AT_ONCE)) {
        const rows = await db.automationRun.findMany({
          where: { workspaceId, eventSeq: { in: some.map(({ seq }) => seq) } },
          orderBy: { id: "asc" },
        });
        const events = await eventsAt(
          db,
          workspaceId,
          rows.map(({ eventSeq }) => Number(eventSeq)),
        );
        const others = new Set(events.filter((event) => isOthers(event, person)).map(({ id }) => id));
        yield rows.filter(({ eventId }) => !others.has(eventId)).map((row) => JSON.stringify(showRun(row)));
      }
    },
  },
};

const leaveStubs: Place["expire"] = (db, { workspaceId, seqs }) => stubEvents(db, workspaceId, seqs);

const events: Place = {
  holds: {
    events: [
      "data",
      "raw",
      "phone_number_id",
      "waba_id",
      "wamid",
      "wa_id",
      "user_id",
      "group_id",
      "dedupe_key",
    ],
  },
  async forget(db, { workspaceId, vault, shared, messages }) {
    await markErased(db, vault, workspaceId, messages);
    for (const { seq, data } of shared) await redactEvent(db, workspaceId, seq, data);
  },
  finish: leaveStubs,
  expire: leaveStubs,
  exports: { events: exportedEvents },
};

/**
 * Every place that holds content or a person's id, for retention, erasure and a person's export alike. They run in this
 * order in one transaction: the inbox first, since its lock comes first, and events last, since the others read them.
 */
export const PLACES: Place[] = [
  inbox,
  media,
  snapshots,
  bodies,
  attempts,
  storedAnswers,
  automationRuns,
  events,
];
