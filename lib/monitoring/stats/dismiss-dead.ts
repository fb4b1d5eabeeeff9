import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { Counter } from "@/lib/base/counting/counter";
import { write } from "@/lib/base/db/sql";
import { PosternError } from "@/lib/base/errors";
import { lockEndpoint } from "@/lib/delivery/endpoints/get-endpoint";
import type { Dismissed } from "./schemas";

/** The deliveries stay dead and can still be replayed. They only stop needing attention. */
export function dismissDead(context: Context, endpointId: string, atMost = Infinity): Promise<Dismissed> {
  const { db, clock, workspaceId } = context;
  return db.$transaction(async (transaction) => {
    await lockEndpoint(transaction, workspaceId, endpointId);
    const { count } = await transaction.deadLetter.updateMany({
      where: { workspaceId, endpointId, dismissed: false },
      data: { dismissed: true },
    });
    if (count > atMost)
      throw new PosternError("conflict", `Nothing was dismissed, because ${count} are dead by now.`, {
        reason: "count_changed",
        matching: count,
      });
    const counter = new Counter(workspaceId);
    counter.add(endpointId, clock.now().getTime(), "unresolved", -count);
    await write(transaction, counter.toSql());
    await recordAudit(transaction, context, {
      action: "endpoint.dead_dismissed",
      targetId: endpointId,
      details: { count },
    });
    return { dismissed: count };
  });
}
