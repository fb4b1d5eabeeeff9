import { randomBytes } from "node:crypto";
import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { newId } from "@/lib/base/ids";
import type { CreateSourceInput, Source } from "./schemas";
import { showSource } from "./show-source";

export async function createSource(context: Context, input: CreateSourceInput): Promise<Source> {
  const { db, clock, vault, workspaceId } = context;
  const now = clock.now();
  const source = await db.$transaction(async (transaction) => {
    const created = await transaction.source.create({
      data: {
        id: newId("src", now),
        workspaceId,
        name: input.name,
        appId: input.app_id,
        sealedAppSecret: vault.seal(input.app_secret),
        sealedAccessToken: input.access_token && vault.seal(input.access_token),
        sealedVerifyToken: vault.seal(input.verify_token ?? randomBytes(24).toString("hex")),
        silenceAlertMinutes: input.silence_alert_minutes,
        createdAt: now,
      },
    });
    await recordAudit(transaction, context, {
      action: "source.created",
      targetId: created.id,
      details: { name: created.name },
    });
    return created;
  });
  return showSource(context, source);
}
