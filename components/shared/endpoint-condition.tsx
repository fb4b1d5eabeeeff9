"use client";

import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/use-api";
import { Badge } from "@/components/ui/badge";
import type { Tone } from "@/components/ui/tone";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";
import type { EndpointHealth } from "@/lib/monitoring/alerts/schemas";

const LOOKS = {
  paused: ["Paused", "neutral"],
  unverified: ["Not verified", "warning"],
  /** Its latest attempts failed, too few of them to open the circuit. */
  failing: ["Failing", "warning"],
  circuit: ["Circuit open", "danger"],
  /** It has passed a ping since its last failure, but only a delivery closes the circuit. */
  mended: ["Answers again", "accent"],
  active: ["Active", "success"],
} satisfies Record<string, [label: string, tone: Tone]>;

export type Condition = keyof typeof LOOKS;

/** The one judgement of an endpoint, so that no two screens disagree. */
export function conditionOf(endpoint: Endpoint, health: EndpointHealth | undefined): Condition {
  const { status, circuit, consecutive_failures: failures, last_verification: ping } = endpoint;
  if (status === "disabled") return "paused";
  if (status === "pending_verification") return "unverified";
  const failedAt = health?.last_failure?.at;
  const isMended = ping?.succeeded && failedAt !== undefined && ping.at > failedAt;
  if (circuit === "open") return isMended ? "mended" : "circuit";
  return failures > 0 && !isMended ? "failing" : "active";
}

/** Why the latest attempt failed, and the likely fix. */
export function diagnosisOf(health: EndpointHealth | undefined): string {
  return [health?.last_failure?.explanation, health?.last_failure?.fix].filter(Boolean).join(" ");
}

export function useEndpointHealth(id: string): EndpointHealth | undefined {
  const status = useApiQuery("/v1/status", {}, { refetchInterval: 3000 }).data;
  return status?.endpoints.find(({ endpoint_id }) => endpoint_id === id);
}

export function EndpointStatusBadge({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const [label, tone] = LOOKS[conditionOf(endpoint, useEndpointHealth(endpoint.id))];
  return (
    <Badge dot tone={tone}>
      {label}
    </Badge>
  );
}
