import type { SqlRunner } from "@/lib/base/db/hot-sql";
import type { Services } from "@/lib/base/process/services";
import type { Fact } from "@/lib/whatsapp/fact";
import { appendToLog } from "./append-to-log";

export interface Raised {
  eventIds: string[];
  /** Call it once the transaction has committed. */
  wake(): void;
}

/**
 * Appends facts made by `raisedFact` within the caller's transaction. Meta waits from here to the commit, so
 * this is the transaction's last step. In a Prisma transaction, `sql` is `sqlOn(transaction)`.
 */
export async function raiseEvents(
  services: Services,
  sql: SqlRunner,
  workspaceId: string,
  facts: Fact[],
): Promise<Raised> {
  if (facts.length === 0) return { eventIds: [], wake: () => undefined };
  const post = { sourceId: null, receivedAt: services.clock.now(), raw: null, facts };
  const { events, endpointsWithWork } = await appendToLog(services, sql, workspaceId, [post]);
  return {
    eventIds: events.map(({ id }) => id),
    wake: () => endpointsWithWork.forEach((endpointId) => services.wakeups.wake(endpointId)),
  };
}
