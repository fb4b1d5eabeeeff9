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

export const STANDING_LOOKS = {
  ...DELIVERY_LOOKS,
  blocked: { label: "In line", hint: "Behind another of its conversation", tone: "neutral" },
  recovered: { label: "Recovered", hint: "Dead, and since delivered by a replay", tone: "success" },
  dismissed: { label: "Dismissed", hint: "Dead, and no longer asked about", tone: "neutral" },
} as const;

/** A delivery's status, or that it waits in a line, or what has become of it since it died. */
export type Standing = keyof typeof STANDING_LOOKS;

export function standingOf({
  status,
  resolution,
  blocked_by,
}: Pick<Delivery, "status" | "resolution" | "blocked_by">): Standing {
  if (blocked_by) return "blocked";
  if (resolution === "replayed") return "recovered";
  return resolution === "dismissed" ? resolution : status;
}

interface DeliveryStatusBadgeProps {
  status: Standing;
  count?: number;
  className?: string;
}

/** Success has no wash, so that in a long list only trouble catches the eye. */
export function DeliveryStatusBadge({ status, count, className }: DeliveryStatusBadgeProps): ReactNode {
  const { label, tone } = STANDING_LOOKS[status];
  return (
    <Badge dot tone={tone} className={cn(tone === "success" && "bg-transparent", className)}>
      {count === undefined ? label : `${count} ${label.toLowerCase()}`}
    </Badge>
  );
}

export function isUnfinished({ status }: Pick<Delivery, "status">): boolean {
  return status === "pending" || status === "failed";
}

/** Whether it is worth reading again: a dead one too can still be replayed or dismissed. */
export function mayChange(delivery: Delivery): boolean {
  return isUnfinished(delivery) || delivery.resolution === "open" || delivery.resolution === "dismissed";
}

/** The receiver's status, or the name of the error that stood in for one. */
export function resultOf({ http_status, error }: Pick<Delivery, "http_status" | "error">): string | null {
  return http_status === null ? error : `HTTP ${http_status}`;
}
