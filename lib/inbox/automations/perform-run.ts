import type { Context } from "@/lib/access/context";
import { raiseAlert } from "@/lib/base/alerting/raise-alert";
import type { Transaction } from "@/lib/base/db/database";
import type { AutomationRun as RunRow } from "@/lib/base/db/generated/client";
import { backOff, type Effect, type EffectKind } from "@/lib/base/outbox/outbox";
import { raiseEvents } from "@/lib/ingest/commit/commit";
import { raisedFact } from "@/lib/log/events/raised-fact";
import { parseEvent } from "@/lib/log/messages/logged-event";
import { lockHead } from "@/lib/log/store/head";
import { eventsAt } from "@/lib/log/store/read";
import type { Fact } from "@/lib/whatsapp/fact";
import { act, afterCrash, type Attempt } from "./act";
import { judge } from "./judge-conversation";
import { ANSWER_WITHIN_MS } from "./judge-event";
import { isEnabledFor, toRule, type Rule } from "./rules";
import { outcomesOf, showRun, statusOf, type Outcome } from "./runs";
import { triggersOf, type Trigger } from "./trigger";

/** A run in the hands of one worker. Each action is noted in `acted` before it is done, so a crash cannot repeat it. */
class HeldRun {
  private readonly outcomes: Outcome[];

  constructor(
    private readonly context: Context,
    private readonly effect: Effect,
    private row: RunRow,
  ) {
    this.outcomes = outcomesOf(row);
  }

  /** Gives when to go on, if Meta could not take an action yet. */
  async perform(): Promise<{ retryAt: Date } | undefined> {
    for (const [index, outcome] of this.outcomes.entries()) {
      if (outcome.status !== "pending") continue;
      // Read anew for each action, since the one before may have waited long for Meta.
      const [rule, trigger] = await Promise.all([this.readRule(), this.readTrigger()]);
      const { isWorthRetrying, ...result } = this.row.acted.includes(outcome.type)
        ? await afterCrash(this.context, trigger, outcome, this.row.id)
        : await this.attempt(rule, trigger, index);

      const retryAt = backOff(this.context.clock.now(), this.effect);
      const isRetried = isWorthRetrying && trigger && retryAt.getTime() < trigger.at + ANSWER_WITHIN_MS;
      if (isRetried || result.status === "skipped")
        this.row.acted = this.row.acted.filter((type) => type !== outcome.type);
      if (isRetried) {
        await this.save(this.context.db);
        return { retryAt };
      }
      Object.assign(outcome, result);
      await this.record(outcome);
    }
    return undefined;
  }

  private async attempt(
    rule: Rule | undefined,
    trigger: Trigger | undefined,
    index: number,
  ): Promise<Attempt> {
    const { db, clock, workspaceId } = this.context;
    if (!trigger) return { status: "skipped", reason: "erased" };
    const action = rule?.actions.find(({ type }) => type === this.outcomes[index]?.type);
    if (!rule || !action) return { status: "skipped", reason: "switched_off" };
    const now = clock.now();
    const reason = await judge(
      { db, workspaceId, rule, trigger, now },
      action,
      this.outcomes.slice(0, index),
    );
    if (reason) return { status: "skipped", reason };

    this.row = { ...this.row, acted: [...this.row.acted, action.type], actedAt: now };
    if (action.type === "alert") return { status: "completed" };
    await this.save(db);
    return act(this.context, trigger, action, { id: rule.id, name: rule.name, run_id: this.row.id });
  }

  /** Undefined once the automation is off or gone. */
  private async readRule(): Promise<Rule | undefined> {
    const { db, workspaceId } = this.context;
    const found = await db.automation.findFirst({ where: { workspaceId, id: this.row.automationId } });
    const rule = found && toRule(found);
    return rule && isEnabledFor(rule, Number(this.row.eventSeq)) ? rule : undefined;
  }

  /** Undefined once the event is erased. */
  private async readTrigger(): Promise<Trigger | undefined> {
    const { db, workspaceId } = this.context;
    const events = await eventsAt(db, workspaceId, [Number(this.row.eventSeq)]);
    const whole = events.filter(({ data }) => data !== null);
    return (await triggersOf(db, workspaceId, whole))[0];
  }

  /** Throws if the row is not as this worker left it: its lease has passed to another, or an erasure has deleted the run. */
  private async save(db: Transaction): Promise<void> {
    const { id, workspaceId, version, acted, actedAt } = this.row;
    const status = statusOf(this.outcomes);
    const data = {
      status,
      actions: JSON.stringify(this.outcomes),
      acted,
      actedAt,
      version: version + 1,
      finishedAt: status === "pending" ? null : this.context.clock.now(),
    };
    const { count } = await db.automationRun.updateMany({ where: { id, workspaceId, version }, data });
    if (count === 0) throw new Error("The run was changed or deleted elsewhere.");
    this.row = { ...this.row, ...data };
  }

  /** Saves an action's result, together with its alert, and after the last action with the run's event. */
  private async record({ type, status }: Outcome): Promise<void> {
    const { db, workspaceId } = this.context;
    const raised = await db.$transaction(async (transaction) => {
      await this.save(transaction);
      const { automationId: subjectId, automationName: name } = this.row;
      if (type === "alert" && status === "completed")
        await raiseAlert(transaction, { workspaceId, kind: "automation", subjectId, name });
      return raiseEvents(this.context, transaction, workspaceId, await this.factsOfEnd(transaction));
    });
    raised.wake();
  }

  private async factsOfEnd(db: Transaction): Promise<Fact[]> {
    const { workspaceId, status, eventSeq } = this.row;
    if (status !== "completed" && status !== "failed") return [];
    // An erasure and a change of mode take this lock too, so one that came during the run is seen here.
    await lockHead(db, workspaceId);
    const [stored] = await eventsAt(db, workspaceId, [Number(eventSeq)]);
    if (!stored?.data) return [];
    const { phoneNumberId, wabaId, waId, userId, groupId } = parseEvent(stored);
    const isDirect = await db.connection.count({
      where: { workspaceId, phoneNumberId: stored.phoneNumberId ?? "", mode: "direct" },
    });
    const person = isDirect ? {} : { waId, userId, groupId };
    return [raisedFact(`automation.${status}`, showRun(this.row), { phoneNumberId, wabaId, ...person })];
  }
}

/** The runs of one conversation share a line, so they go one at a time, in the order of their events. */
export const automationRuns: EffectKind = {
  name: "automation_run",
  atOnce: 16,

  async perform(services, effect) {
    const { workspaceId, subjectId: id } = effect;
    if (workspaceId === null) return undefined;
    const row = await services.db.automationRun.findFirst({ where: { workspaceId, id, status: "pending" } });
    if (!row) return undefined;
    const actor = { type: "system", id: null, name: `Automation: ${row.automationName}` } as const;
    return new HeldRun({ ...services, workspaceId, actor }, effect, row).perform();
  },
};
