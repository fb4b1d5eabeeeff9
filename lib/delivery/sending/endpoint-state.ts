import type { Statement } from "@/lib/base/db/hot-sql";
import type { EndpointClock } from "@/lib/delivery/endpoints/endpoint-clock";
import type { Circuit } from "./circuit";

export interface EndpointState extends Circuit, EndpointClock {}

export const lockEndpointState: Statement<[workspaceId: string, endpointId: string], EndpointState> = {
  name: "lock-endpoint-state",
  text: `
    SELECT consecutive_failures AS "consecutiveFailures", circuit_opened_at AS "circuitOpenedAt",
      next_probe_at AS "nextProbeAt", stopped_at AS "stoppedAt", stopped_ms AS "stoppedMs"
    FROM endpoints WHERE workspace_id = $1 AND id = $2 FOR NO KEY UPDATE`,
};

export const writeCircuit: Statement<
  [
    workspaceId: string,
    endpointId: string,
    failures: number,
    openedAt: Date | null,
    nextProbeAt: Date | null,
  ],
  never
> = {
  name: "write-circuit",
  text: `
    UPDATE endpoints SET consecutive_failures = $3, circuit_opened_at = $4, next_probe_at = $5
    WHERE workspace_id = $1 AND id = $2`,
};

export const writeNextProbe: Statement<[workspaceId: string, endpointId: string, nextProbeAt: Date], never> =
  {
    name: "write-next-probe",
    text: "UPDATE endpoints SET next_probe_at = $3 WHERE workspace_id = $1 AND id = $2 AND circuit_opened_at IS NOT NULL",
  };

export const writeNextSend: Statement<[workspaceId: string, endpointId: string, nextSendAt: Date], never> = {
  name: "write-next-send",
  text: "UPDATE endpoints SET next_send_at = $3 WHERE workspace_id = $1 AND id = $2",
};
