import { setImmediate as letOthersRun } from "node:timers/promises";
import { SECOND } from "@/lib/base/clock";
import { inChunks } from "@/lib/base/db/sql";
import type { Services } from "@/lib/base/process/services";
import { repeat, type Repeating } from "@/lib/base/repeat";
import { INBOX } from "@/lib/inbox/lock-inbox";
import { settingMarksAside } from "@/lib/inbox/usage/marks";
import { raiseEvents } from "@/lib/ingest/commit/commit";
import { startFollower } from "@/lib/log/follow/follow-logs";
import type { Follower } from "@/lib/log/follow/follower";
import { Draft } from "./draft";
import { keepKnown, takeKnown } from "./known";
import { raiseDue } from "./raise-due";
import { entryOf, loadFor, reduce } from "./reduce";
import { writeDraft } from "./write-draft";

/** Parsed events then die young, which spares the collector, and deliveries go on between slices. */
const SLICE_EVENTS = 250;
const RAISE_DUE_EVERY_MS = 2 * SECOND;

/** Derives contacts, conversations, messages and usage from the log, and raises the events that tell of them. */
export const inboxFollower: Follower = {
  name: INBOX,

  async apply(services, db, { workspaceId, events, quietThrough, versions }) {
    const known = takeKnown(services, workspaceId, versions.before);
    const draft = new Draft(known);
    for (const slice of inChunks(
      events.filter(({ isTest }) => !isTest),
      SLICE_EVENTS,
    )) {
      const entries = slice.map(entryOf);
      await loadFor(db, known, entries);
      reduce(draft, entries, quietThrough);
      await letOthersRun();
    }
    await writeDraft(services, db, draft);
    const raised = await raiseEvents(services, db, workspaceId, draft.facts);
    return () => {
      keepKnown(services, workspaceId, known, versions.after);
      raised.wake();
    };
  },

  /** Contacts and conversations stay, since their ids and status must, and so do subjects and usage, which outlast their events. */
  async clearSome(db, workspaceId) {
    const [{ found }] = await db.$queryRaw<[{ found: boolean }]>`
      WITH removed AS (
        DELETE FROM messages WHERE id = ANY (ARRAY(
          SELECT id FROM messages WHERE workspace_id = ${workspaceId}::uuid ORDER BY first_seq LIMIT 10000))
        RETURNING *
      ),
      marks AS (${settingMarksAside("removed")}),
      reset AS (
        UPDATE conversations SET last_message_at = NULL, last_inbound_at = NULL, active_at = created_at
        WHERE id = ANY (ARRAY(
          SELECT id FROM conversations
          WHERE workspace_id = ${workspaceId}::uuid AND coalesce(last_message_at, last_inbound_at) IS NOT NULL LIMIT 10000))
        RETURNING 1
      )
      SELECT EXISTS (SELECT FROM removed) OR EXISTS (SELECT FROM reset) AS found`;
    return found;
  },
};

export function startInbox(services: Services): Repeating {
  const loops = [
    startFollower(services, inboxFollower),
    repeat(
      RAISE_DUE_EVERY_MS,
      () => raiseDue(services),
      (err) => services.log.warn({ err }, "The inbox could not raise what is due"),
    ),
  ];
  return { stop: async () => void (await Promise.all(loops.map((loop) => loop.stop()))) };
}
