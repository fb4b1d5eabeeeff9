import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { Connection, Mode, Route } from "@/lib/ingest/connections/schemas";
import { MODE_INFO } from "./modes";

export function ModeBadge({ mode }: { mode: Mode }): ReactNode {
  return <Badge tone={mode === "inbox" ? "neutral" : "accent"}>{MODE_INFO[mode].label}</Badge>;
}

export function RouteBadge({ route }: { route: Route }): ReactNode {
  if (route.in_sync === false)
    return (
      <Badge dot tone="danger">
        Out of sync
      </Badge>
    );
  if (route.check_error !== null)
    return (
      <Badge dot tone="warning">
        Check failed
      </Badge>
    );
  return route.in_sync ? (
    <Badge dot tone="success">
      In sync
    </Badge>
  ) : (
    <Badge dot>Not checked</Badge>
  );
}

export function numberName({ display_phone_number: number, phone_number_id }: Connection): string {
  if (number === null) return phone_number_id;
  return /^\d/.test(number) ? `+${number}` : number;
}
