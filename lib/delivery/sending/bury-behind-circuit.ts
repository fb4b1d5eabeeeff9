import { after } from "@/lib/base/clock";
import type { Services } from "@/lib/base/process/services";
import { buryExpired, END_AT_ONCE } from "@/lib/delivery/backlog/cancel";
import { toEndpointTime } from "@/lib/delivery/backlog/endpoint-clock";
import type { LeaseHolder } from "@/lib/delivery/backlog/lease";
import { lockEndpointState } from "./endpoint-state";

/**
 * Marks as dead the deliveries whose horizon passed while the circuit was open, and says whether more may be
 * left. One whose horizon had passed before was kept waiting by Postern itself, and is still owed an attempt.
 */
export async function buryBehindCircuit(
  { hotSql, config, log }: Services,
  { workspaceId, endpointId }: LeaseHolder,
  now: Date,
): Promise<boolean> {
  const { horizonMs } = config.retry;
  const buried = await hotSql.transaction(async (db) => {
    const endpoint = await lockEndpointState(db, { workspaceId, endpointId }, now);
    if (!endpoint?.circuitOpenedAt || endpoint.stoppedAt) return 0;
    const horizonStartFor = (end: Date): Date => after(toEndpointTime(endpoint, end), -horizonMs);
    const horizons = { from: horizonStartFor(endpoint.circuitOpenedAt), to: horizonStartFor(now) };
    return buryExpired(db, { workspaceId, endpointId }, horizons, now);
  });
  if (buried > 0)
    log.warn({ endpoint_id: endpointId, count: buried }, "Deliveries died behind an open circuit");
  return buried >= END_AT_ONCE;
}
