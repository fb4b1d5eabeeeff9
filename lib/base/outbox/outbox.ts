import { after, MINUTE, SECOND } from "@/lib/base/clock";
import type { SqlRunner } from "@/lib/base/db/sql";
import type { Services } from "@/lib/base/process/services";
import { repeat, type Repeating } from "@/lib/base/repeat";

// An effect is something to be done outside Postern, such as sending an alert. Its row is written with its cause, so
// it happens if and only if that commits, and it is tried until its kind says that it is over. The row holds ids
// only: what is to be sent, and what became of it, is in the table of the feature.

export interface NewEffect {
  /** Null for what belongs to no workspace, such as a password reset's mail. */
  workspaceId: string | null;
  subjectId: string;
  /** The effects of one kind and line go one at a time, in the order in which they were added. */
  line?: string;
  dueAt: Date;
}

export interface Effect extends Pick<NewEffect, "workspaceId" | "subjectId"> {
  id: bigint;
  /** 1 for the first try. A try that a crash cut short counts. */
  attempt: number;
}

export interface EffectKind {
  name: string;
  /** In one process. Kinds share nothing, so one that hangs delays no other. */
  atOnce: number;
  /**
   * Gives when to try again, or nothing if the effect is over, well or badly. A crash can bring an effect back after
   * it has happened, so record the outcome before returning, and look at that record first.
   */
  perform(services: Services, effect: Effect, stopped: AbortSignal): Promise<{ retryAt: Date } | undefined>;
}

const LOOK_EVERY_MS = SECOND / 2;
const LEASE_SECONDS = 20;
const RENEW_EVERY_MS = 5 * SECOND;

/** A second after the first try, and twice as long after each of the next. */
export function backOff(now: Date, { attempt }: Pick<Effect, "attempt">, longestMs = MINUTE): Date {
  return after(now, Math.min(SECOND * 2 ** (attempt - 1), longestMs));
}

/** Call it in the transaction of the cause. */
export async function addEffects(db: SqlRunner, kind: string, effects: NewEffect[]): Promise<void> {
  if (effects.length === 0) return;
  await db.$queryRaw`
    INSERT INTO outbox (kind, workspace_id, subject_id, line, due_at)
    SELECT ${kind}, * FROM json_to_recordset(${JSON.stringify(effects)}::json)
      AS effect("workspaceId" uuid, "subjectId" text, line text, "dueAt" timestamptz)`;
}

/** Ends a line's wait, for when what it failed on has been mended. */
export async function hurryLine(db: SqlRunner, kind: string, line: string, now: Date): Promise<void> {
  await db.$queryRaw`UPDATE outbox SET due_at = ${now} WHERE kind = ${kind} AND line = ${line} AND due_at > ${now}`;
}

async function lease(
  { db, clock }: Services,
  { name }: EffectKind,
  onlySubjectId: string | null,
): Promise<Effect | undefined> {
  const [effect] = await db.$queryRaw<Effect[]>`
    UPDATE outbox SET leased_until = now() + make_interval(secs => ${LEASE_SECONDS}), attempt_count = attempt_count + 1
    WHERE id = (
      SELECT id FROM outbox effect
      WHERE kind = ${name} AND due_at <= ${clock.now()} AND (leased_until IS NULL OR leased_until < now())
        AND subject_id = coalesce(${onlySubjectId}, subject_id)
        AND NOT EXISTS (SELECT FROM outbox WHERE kind = effect.kind AND line = effect.line AND id < effect.id)
      ORDER BY due_at, id LIMIT 1 FOR UPDATE SKIP LOCKED
    )
    RETURNING id, workspace_id AS "workspaceId", subject_id AS "subjectId", attempt_count AS attempt`;
  return effect;
}

/** The rest of its line waits as long, or every look would have to pass over those rows. */
async function putOff(db: SqlRunner, { id, attempt }: Effect, retryAt: Date): Promise<void> {
  await db.$queryRaw`
    WITH front AS (
      UPDATE outbox SET due_at = ${retryAt}, leased_until = NULL WHERE id = ${id} AND attempt_count = ${attempt}
      RETURNING id, kind, line
    )
    UPDATE outbox behind SET due_at = ${retryAt} FROM front
    WHERE behind.kind = front.kind AND behind.line = front.line AND behind.id > front.id AND behind.due_at < ${retryAt}`;
}

async function perform(
  services: Services,
  kind: EffectKind,
  effect: Effect,
  stopped: AbortSignal,
): Promise<void> {
  const { db, clock, log } = services;
  const { id, attempt, subjectId } = effect;
  const about = { kind: kind.name, subject_id: subjectId };
  const renew = (): void =>
    void db.$executeRaw`
      UPDATE outbox SET leased_until = now() + make_interval(secs => ${LEASE_SECONDS})
      WHERE id = ${id} AND attempt_count = ${attempt} AND leased_until IS NOT NULL`.catch((err: unknown) =>
      log.warn({ err, ...about }, "An effect's lease could not be renewed"),
    );
  const renewal = setInterval(renew, RENEW_EVERY_MS);
  let next;
  try {
    next = await kind.perform(services, effect, stopped);
  } catch (err) {
    log.error({ err, ...about }, "An effect failed, and will be tried again");
    next = { retryAt: backOff(clock.now(), effect) };
  }
  clearInterval(renewal);
  // If the lease was lost, the row is its new holder's.
  if (next) await putOff(db, effect, next.retryAt);
  else await db.effect.deleteMany({ where: { id, attemptCount: attempt } });
}

/** Tries the effect that has been due longest, or that of one subject, and says whether there was one. */
export async function performNext(
  services: Services,
  kind: EffectKind,
  onlySubjectId: string | null = null,
): Promise<boolean> {
  const effect = await lease(services, kind, onlySubjectId);
  if (effect) await perform(services, kind, effect, new AbortController().signal);
  return effect !== undefined;
}

/** A timer of the process rather than a job: the rows are the queue, and alerts must go out when BullMQ is down. */
export function startOutbox(services: Services, kinds: EffectKind[]): Repeating {
  const { db, clock, log } = services;
  const warn = (err: unknown): void => log.warn({ err }, "The outbox could not be read");
  const runners = new Map<Promise<void>, EffectKind>();

  async function run(kind: EffectKind, stopped: AbortSignal): Promise<void> {
    for (let effect; !stopped.aborted && (effect = await lease(services, kind, null));) {
      addRunner(kind, stopped);
      await perform(services, kind, effect, stopped);
    }
  }

  function addRunner(kind: EffectKind, stopped: AbortSignal): void {
    if ([...runners.values()].filter((running) => running === kind).length >= kind.atOnce) return;
    const runner: Promise<void> = run(kind, stopped)
      .catch(warn)
      .finally(() => runners.delete(runner));
    runners.set(runner, kind);
  }

  async function look(stopped: AbortSignal): Promise<void> {
    const due = await db.$queryRaw<{ name: string }[]>`
      SELECT name FROM unnest(${kinds.map(({ name }) => name)}::text[]) name
      WHERE EXISTS (SELECT FROM outbox WHERE kind = name AND due_at <= ${clock.now()})`;
    for (const kind of kinds) if (due.some(({ name }) => name === kind.name)) addRunner(kind, stopped);
  }

  const looking = repeat(LOOK_EVERY_MS, look, warn);
  return {
    async stop() {
      await looking.stop();
      while (runners.size > 0) await Promise.all(runners.keys());
    },
  };
}
