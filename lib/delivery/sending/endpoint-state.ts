import { after } from "@/lib/base/clock";
import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import { sql, type SqlRunner } from "@/lib/base/db/sql";
import type { EndpointKey } from "@/lib/base/queue/queues";
import { readSeenAt, trustedAtIn, unseenSince } from "@/lib/base/time/trusted-time";
import type { EndpointClock } from "@/lib/delivery/backlog/endpoint-clock";
import { leasedByOthers } from "@/lib/delivery/backlog/lease";
import { isPersonDue } from "@/lib/delivery/backlog/measure";
import type { SealedDestination } from "@/lib/delivery/requests/destination";
import { snapshotsReach } from "@/lib/delivery/snapshots/load-snapshots";
import type { Retention } from "@/lib/log/store/retention-window";
import type { AttemptRules } from "./attempt";
import type { Circuit } from "./circuit";
import { RECORD_WITHIN_MS } from "./lease-terms";

export interface SendableEndpoint
  extends
    SealedDestination,
    EndpointClock,
    Circuit,
    Retention,
    AttemptRules,
    Pick<
      EndpointRow,
      | "filter"
      | "ordering"
      | "status"
      | "includeRaw"
      | "phoneNumberIds"
      | "maxConcurrency"
      | "rateLimitPerSecond"
      | "nextSendAt"
      | "forClients"
      | "originalId"
    > {
  /** Requests that other processes may have in flight, which count against `maxConcurrency`. */
  leasedElsewhere: number;
  /** The last event that can be sent in a format that needs snapshots. */
  snapshotsReach: number;
  trustedAt: Date | null;
  /** Looked at only under a rate limit. */
  isPersonDue: boolean;
}

/** It is read anew for every lease, so a change to the endpoint is in force at once. */
export async function readEndpoint(
  db: SqlRunner,
  endpointId: string,
  leaseId: number,
  now: Date,
): Promise<SendableEndpoint | undefined> {
  const [endpoint] = await db.$queryRaw<SendableEndpoint[]>`
    SELECT id, workspace_id AS "workspaceId", status, url, format, include_raw AS "includeRaw", phone_number_ids AS "phoneNumberIds",
      sealed_secret AS "sealedSecret", sealed_previous_secret AS "sealedPreviousSecret",
      previous_secret_expires_at AS "previousSecretExpiresAt", previous_format AS "previousFormat", sealed_headers AS "sealedHeaders",
      filter, transform, transform_version AS "transformVersion", ordering, timeout_ms AS "timeoutMs", no_retry_statuses AS "noRetryStatuses",
      CASE WHEN rate_limit_per_second IS NOT NULL THEN ${isPersonDue(endpointId, now)} ELSE FALSE END AS "isPersonDue",
      max_concurrency AS "maxConcurrency", rate_limit_per_second AS "rateLimitPerSecond", for_clients AS "forClients", original_id AS "originalId",
      (SELECT next_send_at FROM endpoints original WHERE id = coalesce(endpoints.original_id, endpoints.id)) AS "nextSendAt",
      stopped_at AS "stoppedAt", stopped_ms AS "stoppedMs", consecutive_failures AS "consecutiveFailures",
      circuit_opened_at AS "circuitOpenedAt", next_probe_at AS "nextProbeAt",
      (SELECT retention_days FROM workspaces WHERE id = endpoints.workspace_id) AS "retentionDays",
      (SELECT expired_before FROM purge_marks WHERE workspace_id = endpoints.workspace_id) AS "expiredBefore",
      ${trustedAtIn(sql`endpoints.workspace_id`)} AS "trustedAt",
      ${leasedByOthers(endpointId, leaseId, after(now, RECORD_WITHIN_MS))} AS "leasedElsewhere",
      ${snapshotsReach(sql`endpoints.workspace_id`)} AS "snapshotsReach"
    FROM endpoints WHERE id = ${endpointId}::uuid`;
  return endpoint;
}

export interface EndpointState extends Circuit, EndpointClock {
  transformVersion: number;
  seenAt: Date | null;
}

/** Its clock counts as stopped across a jump that has yet to be dealt with, so that nothing dies in that moment. */
export async function lockEndpointState(
  db: SqlRunner,
  { workspaceId, endpointId }: EndpointKey,
  now: Date,
): Promise<EndpointState | undefined> {
  const [[state], seenAt] = await Promise.all([
    db.$queryRaw<Omit<EndpointState, "seenAt">[]>`
      SELECT consecutive_failures AS "consecutiveFailures", circuit_opened_at AS "circuitOpenedAt",
        next_probe_at AS "nextProbeAt", stopped_at AS "stoppedAt", stopped_ms AS "stoppedMs", transform_version AS "transformVersion"
      FROM endpoints WHERE workspace_id = ${workspaceId}::uuid AND id = ${endpointId}::uuid FOR NO KEY UPDATE`,
    // A statement of its own, which sees the work of whoever had the lock before.
    readSeenAt(db),
  ]);
  return state && { ...state, seenAt, stoppedAt: state.stoppedAt ?? unseenSince(seenAt, now) };
}

export function writeCircuit(
  db: SqlRunner,
  workspaceId: string,
  endpointId: string,
  failures: number,
  openedAt: Date | null,
  nextProbeAt: Date | null,
): Promise<unknown> {
  return db.$queryRaw`
    UPDATE endpoints SET consecutive_failures = ${failures}, circuit_opened_at = ${openedAt}::timestamptz, next_probe_at = ${nextProbeAt}::timestamptz
    WHERE workspace_id = ${workspaceId}::uuid AND id = ${endpointId}::uuid`;
}

export function writeNextProbe(
  db: SqlRunner,
  workspaceId: string,
  endpointId: string,
  nextProbeAt: Date,
): Promise<unknown> {
  return db.$queryRaw`UPDATE endpoints SET next_probe_at = ${nextProbeAt}::timestamptz WHERE workspace_id = ${workspaceId}::uuid AND id = ${endpointId}::uuid AND circuit_opened_at IS NOT NULL`;
}

/** Moves the rate limit's next free slot, unless another has since it was read. An endpoint's copies share the original's. */
export async function moveNextSend(
  db: SqlRunner,
  { id, originalId }: SendableEndpoint,
  from: Date | null,
  to: Date,
): Promise<boolean> {
  const moved = await db.$queryRaw<unknown[]>`
    UPDATE endpoints SET next_send_at = ${to}::timestamptz
    WHERE id = ${originalId ?? id}::uuid AND next_send_at IS NOT DISTINCT FROM ${from}::timestamptz RETURNING 1`;
  return moved.length > 0;
}
