import { after } from "@/lib/base/clock";
import type { RetryPolicy } from "@/lib/base/config/settings";
import type { Services } from "@/lib/base/process/services";
import { isJump, requireNoJumpSince } from "@/lib/base/time/trusted-time";
import { recordAfterCancel, type AttemptRecord } from "@/lib/delivery/backlog/attempts";
import type { LeaseHolder } from "@/lib/delivery/backlog/choose";
import { horizonStart, toWallTime } from "@/lib/delivery/backlog/endpoint-clock";
import { releaseBacklog } from "@/lib/delivery/backlog/release";
import { settle, type Settlement } from "@/lib/delivery/backlog/settle";
import { takeLeased, type TakenRow } from "@/lib/delivery/backlog/take";
import type { MadeAttempt } from "./attempt";
import { circuitAfter, type Circuit } from "./circuit";
import { lockEndpointState, writeCircuit, type EndpointState } from "./endpoint-state";
import { nextAttemptAt } from "./retry-ladder";

/** How a lease ended: with an attempt, or given back untried to be due at `dueAt`. */
export type Outcome = { deliveryId: string; attemptCount: number } & (
  { attempt: MadeAttempt } | { dueAt: Date }
);

interface Plan {
  settlements: Settlement[];
  circuit: Circuit;
}

function recordOf({
  answer,
  number,
  startedAt,
  url,
  format,
  includedRaw,
  requestHeaders,
  transformed,
}: MadeAttempt): AttemptRecord {
  return {
    number,
    startedAt,
    url,
    format,
    includedRaw,
    requestHeaders,
    durationMs: answer.durationMs,
    httpStatus: answer.httpStatus,
    error: answer.error,
    responseHeaders: answer.headers,
    excerpt: answer.excerpt,
    transformed: transformed ? JSON.stringify(transformed) : null,
  };
}

/** This is where a retry is scheduled. */
function afterAttempt(
  row: TakenRow,
  made: MadeAttempt,
  endpoint: EndpointState,
  policy: RetryPolicy,
  now: Date,
): Settlement["next"] {
  // The clock may have jumped while the request was in flight.
  const attempt = isJump(made.startedAt, now) ? { ...made, startedAt: now } : made;
  const at = after(attempt.startedAt, attempt.answer.durationMs);
  if (attempt.verdict === "succeeded") return { status: "succeeded", at };
  if (attempt.verdict === "refused") return { status: "dead", at };
  const horizonFrom =
    attempt.number === 1 ? horizonStart(endpoint, endpoint.seenAt, attempt.startedAt) : row.horizonFrom;
  const failedTransform = attempt.verdict === "untransformed" ? attempt.transformVersion : null;
  // New code was saved while the old was running.
  if (failedTransform !== null && failedTransform < endpoint.transformVersion)
    return { dueAt: now, horizonFrom };
  const dueAt = nextAttemptAt(
    policy,
    attempt,
    toWallTime(endpoint, after(horizonFrom, policy.horizonMs), now),
  );
  return dueAt ? { dueAt, horizonFrom, failedTransform } : { status: "dead", at };
}

function planOf(
  outcomes: Outcome[],
  taken: TakenRow[],
  endpoint: EndpointState,
  policy: RetryPolicy,
  now: Date,
): Plan {
  const rows = new Map(taken.map((row) => [row.deliveryId, row]));
  const plan: Plan = { settlements: [], circuit: endpoint };
  for (const outcome of outcomes) {
    const row = rows.get(outcome.deliveryId);
    if (row?.attemptCount !== outcome.attemptCount) continue;
    rows.delete(row.deliveryId);
    if ("dueAt" in outcome) {
      plan.settlements.push({ row, next: { dueAt: outcome.dueAt, horizonFrom: row.horizonFrom } });
      continue;
    }
    const { attempt } = outcome;
    plan.settlements.push({
      row,
      attempt: recordOf(attempt),
      next: afterAttempt(row, attempt, endpoint, policy, now),
    });
    if (attempt.verdict === "succeeded" || attempt.verdict === "failed")
      plan.circuit = circuitAfter(plan.circuit, attempt.verdict === "succeeded", now, policy);
  }
  return plan;
}

function announce(
  { log, wakeups }: Services,
  holder: LeaseHolder,
  before: Circuit,
  { circuit, settlements }: Plan,
): void {
  const about = { endpoint_id: holder.endpointId };
  const dead = settlements.filter(({ next }) => "status" in next && next.status === "dead").length;
  const dueTimes = settlements.flatMap(({ next }) => ("dueAt" in next ? next.dueAt.getTime() : []));
  if (dead > 0) log.warn({ ...about, count: dead }, "Deliveries are dead");
  if (circuit.nextProbeAt) {
    if (!before.circuitOpenedAt) log.warn(about, "The circuit opened");
    wakeups.wakeAt(holder, circuit.nextProbeAt);
  } else if (before.circuitOpenedAt) {
    log.info(about, "The circuit closed");
    wakeups.wake(holder);
  } else {
    if (dueTimes.length > 0) wakeups.wakeAt(holder, new Date(Math.min(...dueTimes)));
    if (settlements.some(({ row, next }) => row.line !== null && "status" in next)) wakeups.wake(holder);
  }
}

/** Ends leases in one transaction: the attempts, each delivery's next step, and the endpoint's circuit. */
export async function recordOutcomes(
  services: Services,
  holder: LeaseHolder,
  outcomes: Outcome[],
): Promise<void> {
  const { workspaceId, endpointId } = holder;
  const recorded = await services.hotSql.transaction(async (db) => {
    const now = services.clock.now();
    const [before, taken] = await Promise.all([
      lockEndpointState(db, holder, now),
      takeLeased(db, holder, outcomes),
    ]);
    requireNoJumpSince(now, services.clock);
    const held = new Set(taken.map(({ deliveryId }) => deliveryId));
    const late = outcomes.flatMap((outcome) =>
      "attempt" in outcome && !held.has(outcome.deliveryId)
        ? { deliveryId: outcome.deliveryId, attempt: recordOf(outcome.attempt) }
        : [],
    );
    await recordAfterCancel(db, holder, late);
    if (!before) return undefined;
    const plan = planOf(outcomes, taken, before, services.config.retry, now);
    const { consecutiveFailures, circuitOpenedAt, nextProbeAt } = plan.circuit;
    await settle(db, workspaceId, plan.settlements, now);
    if (consecutiveFailures > 0 || before.consecutiveFailures > 0)
      await writeCircuit(db, workspaceId, endpointId, consecutiveFailures, circuitOpenedAt, nextProbeAt);
    if (before.circuitOpenedAt && !circuitOpenedAt) await releaseBacklog(db, holder, now);
    return { before, plan };
  });
  if (recorded) announce(services, holder, recorded.before, recorded.plan);
}
