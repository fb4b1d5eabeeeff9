import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import type { Statement } from "@/lib/base/db/hot-sql";
import type { EndpointClock } from "@/lib/delivery/endpoints/endpoint-clock";
import type { SealedDestination } from "@/lib/delivery/requests/destination";
import type { Retention } from "@/lib/log/events/retention-window";
import type { Circuit } from "./circuit";

export interface SendableEndpoint
  extends
    SealedDestination,
    EndpointClock,
    Circuit,
    Retention,
    Pick<
      EndpointRow,
      | "id"
      | "workspaceId"
      | "status"
      | "includeRaw"
      | "phoneNumberIds"
      | "maxConcurrency"
      | "rateLimitPerSecond"
      | "nextSendAt"
    > {
  /** Requests that other processes may have in flight, which count against `maxConcurrency`. */
  leasedElsewhere: number;
}

export const readEndpoint: Statement<
  [endpointId: string, leaseId: number, leasesEndingAfter: Date],
  SendableEndpoint
> = {
  name: "read-endpoint",
  text: `
    SELECT id, workspace_id AS "workspaceId", status, url, format, include_raw AS "includeRaw", phone_number_ids AS "phoneNumberIds",
      sealed_secret AS "sealedSecret", sealed_previous_secret AS "sealedPreviousSecret",
      previous_secret_expires_at AS "previousSecretExpiresAt", sealed_headers AS "sealedHeaders",
      max_concurrency AS "maxConcurrency", rate_limit_per_second AS "rateLimitPerSecond", next_send_at AS "nextSendAt",
      stopped_at AS "stoppedAt", stopped_ms AS "stoppedMs", consecutive_failures AS "consecutiveFailures",
      circuit_opened_at AS "circuitOpenedAt", next_probe_at AS "nextProbeAt",
      (SELECT retention_days FROM workspaces WHERE id = endpoints.workspace_id) AS "retentionDays",
      (SELECT expired_before FROM purge_marks WHERE workspace_id = endpoints.workspace_id) AS "expiredBefore",
      (
        SELECT count(*)::int FROM backlog
        WHERE endpoint_id = $1 AND lease_id IS NOT NULL AND due_at > $3 AND lease_id <> $2
      ) AS "leasedElsewhere"
    FROM endpoints WHERE id = $1`,
};
