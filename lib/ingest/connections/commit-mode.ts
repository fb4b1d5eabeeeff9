import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { removeEndpoint } from "@/lib/delivery/endpoints/delete-endpoint";
import { lockEndpoint } from "@/lib/delivery/endpoints/get-endpoint";
import { outdateModes } from "@/lib/ingest/modes/modes";
import { saveForward, type VerifiedForward } from "./destination";
import type { ConnectionRow } from "./read-connections";
import type { Reading } from "./reading";
import { saveConnection } from "./save-connection";
import type { Wanted } from "./wanted-mode";

export interface ModeChange {
  action: "connection.created" | "connection.updated" | "connection.repaired";
  wanted: Wanted;
  forward?: VerifiedForward;
}

/** Postern's side of a change, once Meta's side is as it should be. */
export async function commitMode(
  context: Context,
  before: ConnectionRow,
  { action, wanted, forward }: ModeChange,
  reading: Reading,
): Promise<ConnectionRow> {
  const { db, vault, wakeups, workspaceId } = context;
  const direct = wanted.mode === "direct" ? wanted : undefined;
  let cancelFirst: (() => Promise<void>) | undefined;
  const saved = await db.$transaction(async (transaction) => {
    if (forward) await saveForward(transaction, context, before, forward);
    if (before.endpoint && wanted.mode !== "forward")
      cancelFirst = await removeEndpoint(
        transaction,
        context,
        await lockEndpoint(transaction, workspaceId, before.endpoint.id),
      );
    await recordAudit(transaction, context, {
      action,
      targetId: before.id,
      details: {
        phone_number_id: before.phoneNumberId,
        mode: wanted.mode,
        ...(action === "connection.updated" && { previous_mode: before.mode }),
        ...("url" in wanted && { host: new URL(wanted.url).host }),
      },
    });
    await outdateModes(transaction, workspaceId);
    const data = {
      ...reading,
      mode: wanted.mode,
      directUrl: direct?.url ?? null,
      sealedVerifyToken: direct ? vault.seal(direct.verifyToken) : null,
      driftedAt: null,
    };
    return saveConnection(transaction, context, before, data, { isNew: action === "connection.created" });
  });
  saved.wake();
  if (forward) wakeups.wake({ workspaceId, endpointId: forward.columns.id });
  await cancelFirst?.();
  return saved.connection;
}
