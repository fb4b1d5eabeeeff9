import { after } from "@/lib/base/clock";
import { idBoundAt } from "@/lib/base/ids";
import type { Services } from "@/lib/base/process/services";
import { buryExpired } from "@/lib/delivery/backlog/bury-expired";
import { toEndpointTime } from "@/lib/delivery/endpoints/endpoint-clock";
import { lockEndpointState } from "./endpoint-state";
import type { LeaseHolder } from "./lease-terms";

const BATCH = 2000;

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
  const buried = await hotSql.transaction(async (sql) => {
    const [endpoint] = await sql.run(lockEndpointState, workspaceId, endpointId);
    if (!endpoint?.circuitOpenedAt || endpoint.stoppedAt) return [];
    const horizonStartFor = (end: Date): Date => after(toEndpointTime(endpoint, end), -horizonMs);
    const idBound = idBoundAt("dlv", after(now, 1 - horizonMs));
    return sql.run(
      buryExpired,
      workspaceId,
      endpointId,
      now,
      idBound,
      horizonStartFor(endpoint.circuitOpenedAt),
      horizonStartFor(now),
      BATCH,
    );
  });
  if (buried.length > 0)
    log.warn({ endpoint_id: endpointId, count: buried.length }, "Deliveries died behind an open circuit");
  return buried.length === BATCH;
}
