import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import type { Tone } from "@/components/ui/tone";
import type { DeliveryStatus } from "@/lib/delivery/backlog/schemas";
import type { Delivery } from "@/lib/delivery/history/schemas";

export const DELIVERY_LOOKS: Record<DeliveryStatus, { label: string; hint: string; tone: Tone }> = {
  pending: { label: "Pending", hint: "No attempt has ended yet", tone: "accent" },
  failed: { label: "Retrying", hint: "Failed, with attempts to come", tone: "warning" },
  succeeded: { label: "Succeeded", hint: "The receiver answered 2xx", tone: "success" },
  dead: { label: "Dead", hint: "Given up; can be replayed", tone: "danger" },
  cancelled: { label: "Cancelled", hint: "Stopped before it finished", tone: "neutral" },
};

interface DeliveryStatusBadgeProps {
  status: DeliveryStatus;
  count?: number;
  className?: string;
}

/** Success has no wash, so that in a long list only trouble catches the eye. */
export function DeliveryStatusBadge({ status, count, className }: DeliveryStatusBadgeProps): ReactNode {
  const { label, tone } = DELIVERY_LOOKS[status];
  return (
    <Badge dot tone={tone} className={cn(status === "succeeded" && "bg-transparent", className)}>
      {count === undefined ? label : `${count} ${label.toLowerCase()}`}
    </Badge>
  );
}

export function isUnfinished({ status }: Pick<Delivery, "status">): boolean {
  return status === "pending" || status === "failed";
}

/** The receiver's status, or the name of the error that stood in for one. */
export function resultOf({ http_status, error }: Pick<Delivery, "http_status" | "error">): string | null {
  return http_status === null ? error : `HTTP ${http_status}`;
}
