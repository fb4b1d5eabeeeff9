import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { after, HOUR } from "@/lib/base/clock";
import { formatOf } from "@/lib/delivery/formats/formats";
import { updateCopies } from "./copies";
import { secretFor } from "./credentials";
import { lockOwnEndpoint } from "./get-endpoint";
import type { EndpointWithSecret, RotateSecretInput } from "./schemas";
import { showEndpoint } from "./show-endpoint";

/** At most two secrets sign, so a rotation during an overlap ends that overlap. */
export async function rotateSecret(
  context: Context,
  id: string,
  input: RotateSecretInput,
): Promise<EndpointWithSecret> {
  const { db, clock, vault, workspaceId } = context;
  const { overlap_hours } = input;
  const { endpoint, secret } = await db.$transaction(async (transaction) => {
    const before = await lockOwnEndpoint(transaction, workspaceId, id);
    const secret = secretFor(formatOf(before), input.secret);
    const now = clock.now();
    await recordAudit(transaction, context, {
      action: "endpoint.secret_rotated",
      targetId: id,
      details: { host: new URL(before.url).host, overlap_hours },
    });
    const endpoint = await transaction.endpoint.update({
      where: { id, workspaceId },
      data: {
        sealedSecret: vault.seal(secret),
        sealedPreviousSecret: overlap_hours > 0 ? before.sealedSecret : null,
        previousSecretExpiresAt: overlap_hours > 0 ? after(now, overlap_hours * HOUR) : null,
        previousFormat: null,
        updatedAt: now,
      },
    });
    await updateCopies(transaction, before, endpoint);
    return { endpoint, secret };
  });
  return { ...(await showEndpoint(context, endpoint)), secret };
}
