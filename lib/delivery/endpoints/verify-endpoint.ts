import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import type { Endpoint as EndpointRow, Prisma } from "@/lib/base/db/generated/client";
import { PosternError } from "@/lib/base/errors";
import { safeToRetry } from "@/lib/base/process/as-refusal";
import { withStatus } from "@/lib/delivery/backlog/endpoint-clock";
import { ping } from "@/lib/delivery/requests/ping";
import type { Verification } from "@/lib/delivery/requests/schemas";
import { lockHead } from "@/lib/log/store/head";
import { updateCopies } from "./copies";
import { findEndpoint, lockEndpoint, refuseCopy } from "./get-endpoint";
import type { Endpoint } from "./schemas";
import { showEndpoint } from "./show-endpoint";

export async function asVerified(
  transaction: Transaction,
  endpoint: EndpointRow,
  now: Date,
): Promise<Prisma.EndpointUpdateInput> {
  return {
    ...withStatus(endpoint, endpoint.status === "disabled" ? "disabled" : "active", now),
    verifiedAt: now,
    collectsFromSeq:
      endpoint.collectsFromSeq ?? (await lockHead(transaction, endpoint.workspaceId)).lastSeq + 1,
    // The receiver is back, so an open circuit need not wait out its tick. An overdue one must stay overdue.
    nextProbeAt: endpoint.nextProbeAt && endpoint.nextProbeAt > now ? now : endpoint.nextProbeAt,
    updatedAt: now,
  };
}

/** Pings the endpoint and stores the result. A success makes it active, unless it is paused. */
export async function pingAndRecord(
  context: Context,
  id: string,
): Promise<{ endpoint: EndpointRow; verification: Verification }> {
  const { db, clock, workspaceId } = context;
  const pinged = refuseCopy(await findEndpoint(db, workspaceId, id));
  const verification = await safeToRetry(ping(context, pinged), context.log);

  const endpoint = await db.$transaction(async (transaction) => {
    const current = await lockEndpoint(transaction, workspaceId, id);
    if (current.url !== pinged.url)
      throw new PosternError("conflict", "The URL was changed during the ping. Verify again.");
    if (verification.succeeded)
      await recordAudit(transaction, context, { action: "endpoint.verified", targetId: id });
    const updated = await transaction.endpoint.update({
      where: { id, workspaceId },
      data: {
        lastVerification: JSON.stringify(verification),
        ...(verification.succeeded && (await asVerified(transaction, current, clock.now()))),
      },
    });
    await updateCopies(transaction, current, updated);
    return updated;
  });

  if (verification.succeeded) context.wakeups.wake({ workspaceId, endpointId: id });
  return { endpoint, verification };
}

export async function verifyEndpoint(context: Context, id: string): Promise<Endpoint> {
  const { endpoint, verification } = await pingAndRecord(context, id);
  const { succeeded, explanation, fix, http_status, body_excerpt, error } = verification;
  if (!succeeded) {
    throw new PosternError("webhook_verify_failed", `${explanation} ${fix} Then verify again.`, {
      endpoint_id: id,
      http_status,
      body_excerpt,
      error,
      explanation,
      fix,
    });
  }
  return showEndpoint(context, endpoint);
}
