import { randomBytes } from "node:crypto";
import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { endAlert } from "@/lib/base/alerting/raise-alert";
import { refuseIfChanged } from "@/lib/base/changed-elsewhere";
import { PosternError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { retireAppSecret } from "./app-secrets";
import { ingestSources } from "./ingest-sources";
import { lockSource, showSource } from "./read-sources";
import type { CreateSourceInput, Source, UpdateSourceInput } from "./schemas";

export async function createSource(context: Context, input: CreateSourceInput): Promise<Source> {
  const { db, clock, vault, workspaceId } = context;
  if (context.side)
    throw new PosternError("conflict", "A client is fed by its parent's sources, and has none of its own.");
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

export async function updateSource(
  context: Context,
  id: string,
  { expected, ...input }: UpdateSourceInput,
): Promise<Source> {
  const { db, clock, vault, workspaceId } = context;
  const source = await db.$transaction(async (transaction) => {
    const before = await lockSource(transaction, workspaceId, id);
    const shown = {
      name: before.name,
      app_id: before.appId,
      verify_token: vault.open(before.sealedVerifyToken),
      silence_alert_minutes: before.silenceAlertMinutes,
    };
    refuseIfChanged(shown, expected, input);
    const newSecret = input.app_secret === vault.open(before.sealedAppSecret) ? undefined : input.app_secret;
    const hasNewToken = input.verify_token !== undefined && input.verify_token !== shown.verify_token;
    const updated = await transaction.source.update({
      where: { id, workspaceId },
      data: {
        name: input.name,
        appId: input.app_id,
        sealedAppSecret: newSecret && vault.seal(newSecret),
        formerAppSecrets: input.revoke_previous_app_secrets
          ? []
          : newSecret && retireAppSecret(before, clock.now()),
        sealedAccessToken: input.access_token && vault.seal(input.access_token),
        sealedVerifyToken: input.verify_token && vault.seal(input.verify_token),
        silenceAlertMinutes: input.silence_alert_minutes,
        // What Meta's calls showed of the old secret or token says nothing of the new one.
        ...(newSecret && { signatureFailuresInARow: 0 }),
        ...(hasNewToken && { lastHandshakeAt: null }),
      },
    });
    const accessToken = before.sealedAccessToken && vault.open(before.sealedAccessToken);
    if (input.access_token !== undefined && input.access_token !== accessToken)
      await endAlert(transaction, { kind: "token_expired", workspaceId, subjectId: id });
    await recordAudit(transaction, context, {
      action: "source.updated",
      targetId: id,
      details: { name: updated.name, fields: Object.keys(input) },
    });
    return updated;
  });
  ingestSources(context).forget(id);
  return showSource(context, source);
}
