import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { notFound } from "@/lib/base/errors";
import { showKey } from "./list-keys";
import type { ApiKey } from "./schemas";

export function revokeKey(context: Context, id: string): Promise<ApiKey> {
  const { db, clock, workspaceId } = context;
  return db.$transaction(async (transaction) => {
    const { count } = await transaction.apiKey.updateMany({
      where: { id, workspaceId, revokedAt: null },
      data: { revokedAt: clock.now() },
    });
    const key = await transaction.apiKey.findUnique({ where: { id, workspaceId } });
    if (!key) throw notFound("API key");
    if (count > 0) {
      await recordAudit(transaction, context, {
        action: "api_key.revoked",
        targetId: id,
        details: { name: key.name },
      });
    }
    return showKey(key);
  });
}
