import type { Context } from "@/lib/access/context";
import { PosternError } from "@/lib/base/errors";
import { findEndpoint } from "@/lib/delivery/endpoints/get-endpoint";
import type { ReplayRequest } from "./matching-events";
import type { ReplayFilters } from "./schemas";

/** A paused endpoint collects replays as it does live events. One that was never verified collects nothing. */
export async function openRequest(
  { db, clock, workspaceId }: Context,
  endpointId: string,
  filters: ReplayFilters,
): Promise<ReplayRequest> {
  const askedAt = clock.now();
  const endpoint = await findEndpoint(db, workspaceId, endpointId);
  if (endpoint.collectsFromSeq === null)
    throw new PosternError("conflict", "This endpoint has never been verified. Verify it, then replay.");
  return { endpoint, filters, askedAt };
}
