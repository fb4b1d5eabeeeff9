import type { Context } from "@/lib/access/context";
import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import { showLabels } from "@/lib/base/labels";
import { isoOrNull } from "@/lib/base/output";
import type { Vault } from "@/lib/base/vault";
import { readBacklog } from "@/lib/delivery/backlog/measure";
import { maskHeaders } from "@/lib/delivery/formats/custom-headers";
import { includesRaw } from "@/lib/delivery/requests/build-request";
import { openHeaders, overlapEnd } from "@/lib/delivery/requests/destination";
import { endpointSchema, type Endpoint, type UpdateEndpointInput } from "./schemas";

function lastVerificationOf({ lastVerification }: EndpointRow): Endpoint["last_verification"] {
  return lastVerification !== null
    ? endpointSchema.shape.last_verification.parse(JSON.parse(lastVerification))
    : null;
}

type Settings = Pick<Endpoint, keyof Endpoint & keyof UpdateEndpointInput>;

/** The fields that a PATCH can change. */
export function showSettings(vault: Vault, endpoint: EndpointRow): Settings {
  return {
    url: endpoint.url,
    description: endpoint.description,
    status: endpoint.status,
    format: endpointSchema.shape.format.parse(endpoint.format),
    verify_token: endpoint.sealedVerifyToken && vault.open(endpoint.sealedVerifyToken),
    event_types: endpoint.eventTypes,
    phone_number_ids: endpoint.phoneNumberIds,
    include_raw: includesRaw(endpoint),
    headers: maskHeaders(openHeaders(vault, endpoint.sealedHeaders)),
    max_concurrency: endpoint.maxConcurrency,
    rate_limit_per_second: endpoint.rateLimitPerSecond,
    filter: endpoint.filter === null ? null : (JSON.parse(endpoint.filter) as Endpoint["filter"]),
    transform: endpoint.transform,
    ordering: endpointSchema.shape.ordering.parse(endpoint.ordering),
    timeout_ms: endpoint.timeoutMs,
    no_retry_statuses: endpoint.noRetryStatuses,
    verification: endpointSchema.shape.verification.parse(endpoint.verification),
    backlog_alert_minutes: endpoint.backlogAlertMinutes,
    for_clients: endpoint.forClients,
    ...showLabels(endpoint),
  };
}

export async function showEndpoint(context: Context, endpoint: EndpointRow): Promise<Endpoint> {
  const now = context.clock.now();
  return {
    id: endpoint.id,
    ...showSettings(context.vault, endpoint),
    connection_id: endpoint.connectionId,
    parent_endpoint_id: endpoint.originalId,
    circuit: endpoint.circuitOpenedAt ? "open" : "closed",
    circuit_opened_at: isoOrNull(endpoint.circuitOpenedAt),
    next_probe_at: isoOrNull(endpoint.nextProbeAt),
    consecutive_failures: endpoint.consecutiveFailures,
    backlog: await readBacklog(context.db, endpoint, now),
    verified_at: isoOrNull(endpoint.verifiedAt),
    last_verification: lastVerificationOf(endpoint),
    previous_secret_expires_at: isoOrNull(overlapEnd(endpoint, now)),
    created_at: endpoint.createdAt.toISOString(),
    updated_at: endpoint.updatedAt.toISOString(),
  };
}
