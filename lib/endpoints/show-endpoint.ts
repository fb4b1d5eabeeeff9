import { decodeTime } from "ulid";
import type { Context } from "@/lib/auth/context";
import { SECOND } from "@/lib/core/clock";
import { isoOrNull } from "@/lib/core/output";
import type { Endpoint as EndpointRow } from "@/lib/infra/db/generated/client";
import { maskHeaders } from "./custom-headers";
import { openHeaders, overlapEnd } from "./destination";
import { type Endpoint, endpointSchema } from "./schemas";
import { includesRaw } from "./subscription";

async function backlogOf({ db }: Context, endpointId: string, now: Date): Promise<Endpoint["backlog"]> {
  const [row] = await db.$queryRaw<{ size: number; oldest: string | null }[]>`
    SELECT count(*)::int AS size, min(delivery_id) AS oldest FROM backlog WHERE endpoint_id = ${endpointId}::uuid`;
  if (!row?.oldest) return { size: 0, oldest_at: null, age_seconds: null };
  const oldestAt = decodeTime(row.oldest.slice("dlv_".length));
  return {
    size: row.size,
    oldest_at: new Date(oldestAt).toISOString(),
    age_seconds: Math.max(0, Math.floor((now.getTime() - oldestAt) / SECOND)),
  };
}

function lastVerificationOf({ lastVerification }: EndpointRow): Endpoint["last_verification"] {
  return lastVerification !== null
    ? endpointSchema.shape.last_verification.parse(JSON.parse(lastVerification))
    : null;
}

export async function showEndpoint(context: Context, endpoint: EndpointRow): Promise<Endpoint> {
  const now = context.clock.now();
  return {
    id: endpoint.id,
    url: endpoint.url,
    description: endpoint.description,
    status: endpoint.status,
    format: endpointSchema.shape.format.parse(endpoint.format),
    verify_token: endpoint.sealedVerifyToken && context.vault.open(endpoint.sealedVerifyToken),
    connection_id: endpoint.connectionId,
    event_types: endpoint.eventTypes,
    phone_number_ids: endpoint.phoneNumberIds,
    include_raw: includesRaw(endpoint),
    headers: maskHeaders(openHeaders(context.vault, endpoint.sealedHeaders)),
    max_concurrency: endpoint.maxConcurrency,
    rate_limit_per_second: endpoint.rateLimitPerSecond,
    circuit: endpoint.circuitOpenedAt ? "open" : "closed",
    circuit_opened_at: isoOrNull(endpoint.circuitOpenedAt),
    next_probe_at: isoOrNull(endpoint.nextProbeAt),
    consecutive_failures: endpoint.consecutiveFailures,
    backlog: await backlogOf(context, endpoint.id, now),
    verified_at: isoOrNull(endpoint.verifiedAt),
    last_verification: lastVerificationOf(endpoint),
    previous_secret_expires_at: isoOrNull(overlapEnd(endpoint, now)),
    created_at: endpoint.createdAt.toISOString(),
    updated_at: endpoint.updatedAt.toISOString(),
  };
}
