import { after } from "@/lib/core/clock";
import { idBoundAt } from "@/lib/core/ids";
import { toEndpointTime } from "@/lib/endpoints/endpoint-clock";
import type { Services } from "@/lib/infra/services";
import { buryExpired } from "../sql/bury-expired";
import { lockEndpointState } from "../sql/endpoint-state";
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
