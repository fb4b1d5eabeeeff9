import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { Tone } from "@/components/ui/tone";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";

type Health = Pick<Endpoint, "status" | "circuit">;

function lookOf({ status, circuit }: Health): [label: string, tone: Tone] {
  if (status === "disabled") return ["Paused", "neutral"];
  if (status === "pending_verification") return ["Not verified", "warning"];
  return circuit === "open" ? ["Circuit open", "danger"] : ["Active", "success"];
}

export function EndpointStatusBadge({ endpoint }: { endpoint: Health }): ReactNode {
  const [label, tone] = lookOf(endpoint);
  return (
    <Badge dot tone={tone}>
      {label}
    </Badge>
  );
}
