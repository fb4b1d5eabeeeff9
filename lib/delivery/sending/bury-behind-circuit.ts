import { after } from "@/lib/base/clock";
import type { Services } from "@/lib/base/process/services";
import { requireNoJumpSince } from "@/lib/base/time/trusted-time";
import { buryExpired } from "@/lib/delivery/backlog/cancel";
import type { LeaseHolder } from "@/lib/delivery/backlog/choose";
import { toEndpointTime } from "@/lib/delivery/backlog/endpoint-clock";
import { lockEndpointState } from "./endpoint-state";

/**
 * Marks as dead the deliveries whose horizon passed while the circuit was open, and says whether more may be
 * left. One whose horizon had passed before was kept waiting by Postern itself, and is still owed an attempt.
 */
export async function buryBehindCircuit(
  { hotSql, clock, config, log }: Services,
  { workspaceId, endpointId }: LeaseHolder,
  now: Date,
): Promise<boolean> {
  const { horizonMs } = config.retry;
  const { done, isFinished } = await hotSql.transaction(async (db) => {
    const endpoint = await lockEndpointState(db, { workspaceId, endpointId }, now);
    if (!endpoint?.circuitOpenedAt || endpoint.stoppedAt) return { done: 0, isFinished: true };
    const horizonStartFor = (end: Date): Date => after(toEndpointTime(endpoint, end), -horizonMs);
    const horizons = { from: horizonStartFor(endpoint.circuitOpenedAt), to: horizonStartFor(now) };
    const buried = await buryExpired(db, { workspaceId, endpointId }, horizons, now);
    // A delivery that was made after the clock went back would look long expired.
    requireNoJumpSince(now, clock);
    return buried;
  });
  if (done > 0) log.warn({ endpoint_id: endpointId, count: done }, "Deliveries died behind an open circuit");
  return !isFinished;
}
