import { setImmediate as letOthersRun } from "node:timers/promises";
import { inChunks, type SqlRunner } from "@/lib/base/db/sql";
import { newId } from "@/lib/base/ids";
import { addEffects } from "@/lib/base/outbox/outbox";
import { mismatchOf } from "@/lib/delivery/matching/subscription";
import { INBOX } from "@/lib/inbox/lock-inbox";
import type { Follower } from "@/lib/log/follow/follower";
import type { StoredEvent } from "@/lib/log/store/stored-event";
import { judgeEvent } from "./judge-event";
import { automationRuns } from "./perform-run";
import { enabledRules, isEnabledFor, type Rule } from "./rules";
import { statusOf, type Outcome } from "./runs";
import type { Run } from "./schemas";
import { triggersOf, type Trigger } from "./trigger";

/** Deliveries go on between slices. */
const SLICE_EVENTS = 250;

type NewRun = Pick<
  Run,
  "id" | "automation_id" | "automation_name" | "event_id" | "event_type" | "conversation_id" | "status"
> & { event_seq: number; actions: string };

function runOf(rule: Rule, trigger: Trigger, now: Date): NewRun {
  const outcomes = rule.actions.map((action): Outcome => {
    const reason = judgeEvent(rule, action, trigger, now);
    return { type: action.type, status: reason ? "skipped" : "pending", reason };
  });
  return {
    id: newId("run", now),
    automation_id: rule.id,
    automation_name: rule.name,
    event_id: trigger.event.id,
    event_seq: trigger.event.seq,
    event_type: trigger.event.type,
    conversation_id: trigger.conversation?.id ?? null,
    status: statusOf(outcomes),
    actions: JSON.stringify(outcomes),
  };
}

async function addRuns(db: SqlRunner, workspaceId: string, runs: NewRun[], now: Date): Promise<void> {
  await db.$queryRaw`
    INSERT INTO automation_runs (workspace_id, created_at, finished_at,
      id, automation_id, automation_name, event_id, event_seq, event_type, conversation_id, status, actions)
    SELECT ${workspaceId}::uuid, ${now}::timestamptz, CASE WHEN status <> 'pending' THEN ${now}::timestamptz END, *
    FROM json_to_recordset(${JSON.stringify(runs)}::json) AS run(id text, automation_id text, automation_name text,
      event_id text, event_seq bigint, event_type text, conversation_id text, status text, actions text)`;
  const effects = runs
    .filter(({ status }) => status === "pending")
    .map(({ id, conversation_id }) => ({
      workspaceId,
      subjectId: id,
      line: conversation_id ?? undefined,
      dueAt: now,
    }));
  await addEffects(db, automationRuns.name, effects);
}

function rulesTaking(rules: Rule[], event: StoredEvent): Rule[] {
  if (event.isTest) return [];
  return rules.filter((rule) => isEnabledFor(rule, event.seq) && mismatchOf(rule, event) === undefined);
}

/**
 * Decides which automations an event runs, and leaves the acting to the outbox. A run commits with the cursor, which
 * is never sent back, so no crash, rebuild or replay can make a second one.
 */
export const automationsFollower: Follower = {
  name: "automations",
  isOptIn: true,
  after: INBOX,

  wants: async (db, workspaceId) => [
    ...new Set((await enabledRules(db, workspaceId)).flatMap(({ eventTypes }) => eventTypes)),
  ],

  async apply({ clock }, db, { workspaceId, events }) {
    if (events.length === 0) return undefined;
    const rules = await enabledRules(db, workspaceId);
    for (const slice of inChunks(events, SLICE_EVENTS)) {
      await letOthersRun();
      const taken = slice
        .map((event) => ({ event, rules: rulesTaking(rules, event) }))
        .filter((each) => each.rules.length > 0);
      if (taken.length === 0) continue;
      const triggers = await triggersOf(
        db,
        workspaceId,
        taken.map(({ event }) => event),
      );
      const now = clock.now();
      const runs = triggers.flatMap((trigger, index) =>
        (taken[index]?.rules ?? []).map((rule) => runOf(rule, trigger, now)),
      );
      await addRuns(db, workspaceId, runs, now);
    }
    return undefined;
  },
};
