import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { findSource } from "@/lib/ingest/sources/get-source";
import { MetaApp, notApplied } from "./meta-app";
import { refreshAccount } from "./refresh-account";
import { isSameUrl } from "./route";
import type { Account } from "./schemas";

async function changeOverride(
  context: Context,
  sourceId: string,
  wabaId: string,
  toPostern: boolean,
): Promise<Account> {
  const { db, workspaceId } = context;
  const app = new MetaApp(context, await findSource(db, workspaceId, sourceId));
  const wanted = toPostern ? app.postern : null;
  if (wanted) await app.ensureSubscribed(wabaId);
  await app.writeAccountOverride(wabaId, wanted);
  const found = await app.readAccountOverride(wabaId);
  if (!isSameUrl(found, wanted?.url ?? null))
    throw notApplied("the account's override", wanted?.url ?? null, found);
  await recordAudit(db, context, {
    action: wanted ? "source.account_override_set" : "source.account_override_cleared",
    targetId: sourceId,
    details: { waba_id: wabaId },
  });
  return { ...(await refreshAccount(context, app, sourceId, wabaId)), override_url: found };
}

/** Brings an account's messages to Postern while the app's callback belongs to something else. */
export function setAccountOverride(context: Context, sourceId: string, wabaId: string): Promise<Account> {
  return changeOverride(context, sourceId, wabaId, true);
}

export function clearAccountOverride(context: Context, sourceId: string, wabaId: string): Promise<Account> {
  return changeOverride(context, sourceId, wabaId, false);
}
