import { after } from "@/lib/base/clock";
import type { RetryPolicy } from "@/lib/base/config/settings";
import type { SqlRunner } from "@/lib/base/db/hot-sql";
import { isSuccess } from "@/lib/base/http/attempt-errors";
import type { Services } from "@/lib/base/process/services";
import { cancelSuperseded } from "@/lib/delivery/backlog/cancel-superseded";
import { pullForward } from "@/lib/delivery/backlog/pull-forward";
import { nextAttemptAt } from "@/lib/delivery/backlog/retry-ladder";
import { takeLeased, type BacklogRow } from "@/lib/delivery/backlog/take-leased";
import {
  ATTEMPTS,
  writeOutcomes,
  type AttemptRow,
  type ReturningRow,
} from "@/lib/delivery/backlog/write-outcomes";
import { toEndpointTime, toWallTime } from "@/lib/delivery/endpoints/endpoint-clock";
import type { MadeAttempt } from "./attempt";
import { circuitAfter, type Circuit } from "./circuit";
import { lockEndpointState, writeCircuit, type EndpointState } from "./endpoint-state";
import type { LeaseHolder } from "./lease-terms";

/** How a lease ended: with an attempt, or given back untried to be due at `dueAt`. */
export type Outcome = { deliveryId: string; attemptCount: number } & (
  { attempt: MadeAttempt } | { dueAt: Date }
);

interface Plan {
  attempts: AttemptRow[];
  returning: ReturningRow[];
  succeededReplays: BacklogRow[];
  circuit: Circuit;
}

function afterFailure(
  row: BacklogRow,
  attempt: MadeAttempt,
  endpoint: EndpointState,
  policy: RetryPolicy,
  now: Date,
): ReturningRow | undefined {
  const horizonFrom = attempt.number === 1 ? toEndpointTime(endpoint, attempt.startedAt) : row.horizonFrom;
  const dueAt = nextAttemptAt(
    policy,
    attempt,
    toWallTime(endpoint, after(horizonFrom, policy.horizonMs), now),
  );
  return dueAt && { ...row, attemptCount: attempt.number, horizonFrom, dueAt };
}

function planOf(
  outcomes: Outcome[],
  held: BacklogRow[],
  endpoint: EndpointState,
  policy: RetryPolicy,
  now: Date,
): Plan {
  const rows = new Map(held.map((row) => [row.deliveryId, row]));
  const plan: Plan = {
    attempts: [],
    returning: [],
    succeededReplays: [],
    circuit: endpoint,
  };
  for (const outcome of outcomes) {
    const row = rows.get(outcome.deliveryId);
    if (row?.attemptCount !== outcome.attemptCount) continue;
    rows.delete(row.deliveryId);
    if ("dueAt" in outcome) {
      plan.returning.push({ ...row, dueAt: outcome.dueAt });
      continue;
    }
    const { answer, number, startedAt, url, format, includedRaw, requestHeaders } = outcome.attempt;
    const succeeded = isSuccess(answer.httpStatus);
    const retry = succeeded ? undefined : afterFailure(row, outcome.attempt, endpoint, policy, now);
    if (retry) plan.returning.push(retry);
    if (succeeded && row.isReplay) plan.succeededReplays.push(row);
    plan.circuit = circuitAfter(plan.circuit, succeeded, now, policy.circuitTickMs);
    plan.attempts.push({
      number,
      startedAt,
      url,
      format,
      includedRaw,
      requestHeaders: JSON.stringify(requestHeaders),
      excerpt: answer.excerpt,
      deliveryId: row.deliveryId,
      status: succeeded ? "succeeded" : retry ? "failed" : "dead",
      durationMs: answer.durationMs,
      httpStatus: answer.httpStatus,
      error: answer.error,
      responseHeaders: answer.headers && JSON.stringify(answer.headers),
    });
  }
  return plan;
}

async function writePlan(
  sql: SqlRunner,
  { workspaceId, endpointId }: LeaseHolder,
  before: Circuit,
  plan: Plan,
  now: Date,
): Promise<void> {
  const { attempts, returning, succeededReplays: replays, circuit } = plan;
  await sql.run(
    writeOutcomes,
    workspaceId,
    endpointId,
    JSON.stringify(returning),
    ...ATTEMPTS.pack(attempts),
  );
  if (replays.length > 0) {
    await sql.run(
      cancelSuperseded,
      workspaceId,
      endpointId,
      replays.map((row) => row.deliveryId),
      replays.map((row) => row.eventSeq),
      now,
    );
  }
  if (circuit.consecutiveFailures > 0 || before.consecutiveFailures > 0) {
    await sql.run(
      writeCircuit,
      workspaceId,
      endpointId,
      circuit.consecutiveFailures,
      circuit.circuitOpenedAt,
      circuit.nextProbeAt,
    );
  }
  if (before.circuitOpenedAt && !circuit.circuitOpenedAt) await sql.run(pullForward, endpointId, now);
}

function announce(
  { log, wakeups }: Services,
  endpointId: string,
  before: Circuit,
  { circuit, attempts, returning }: Plan,
): void {
  const about = { endpoint_id: endpointId };
  const dead = attempts.filter(({ status }) => status === "dead").length;
  if (dead > 0) log.warn({ ...about, count: dead }, "Deliveries are dead");
  if (circuit.nextProbeAt) {
    if (!before.circuitOpenedAt) log.warn(about, "The circuit opened");
    wakeups.wakeAt(endpointId, circuit.nextProbeAt);
  } else if (before.circuitOpenedAt) {
    log.info(about, "The circuit closed");
    wakeups.wake(endpointId);
  } else if (returning.length > 0) {
    wakeups.wakeAt(endpointId, new Date(Math.min(...returning.map(({ dueAt }) => dueAt.getTime()))));
  }
}

/** Ends leases in one transaction: the attempts, each delivery's next step, and the endpoint's circuit. */
export async function recordOutcomes(
  services: Services,
  holder: LeaseHolder,
  outcomes: Outcome[],
): Promise<void> {
  const { workspaceId, endpointId, leaseId } = holder;
  const counts = new Map(outcomes.map(({ deliveryId, attemptCount }) => [deliveryId, attemptCount]));
  const retried = Object.fromEntries([...counts].filter(([, count]) => count > 0));
  const recorded = await services.hotSql.transaction(async (sql) => {
    const [[endpoint], held] = await Promise.all([
      sql.run(lockEndpointState, workspaceId, endpointId),
      sql.run(takeLeased, endpointId, leaseId, [...counts.keys()], JSON.stringify(retried)),
    ]);
    if (!endpoint) return undefined;
    const now = services.clock.now();
    const plan = planOf(outcomes, held, endpoint, services.config.retry, now);
    await writePlan(sql, holder, endpoint, plan, now);
    return { endpoint, plan };
  });
  if (recorded) announce(services, endpointId, recorded.endpoint, recorded.plan);
}
