import type { ReactNode } from "react";
import { useEndpoints } from "@/components/shared/endpoints";
import { Badge } from "@/components/ui/badge";
import type { Connection, Mode } from "@/lib/ingest/connections/schemas";
import { MODE_INFO } from "./modes";

export function ModeBadge({ mode }: { mode: Mode }): ReactNode {
  return <Badge tone={mode === "inbox" ? "neutral" : "accent"}>{MODE_INFO[mode].label}</Badge>;
}

/** Why a forward sends nothing to its server, if that is so. */
export function useForwardTrouble({
  endpoint_id,
  endpoint_status,
}: Connection): { label: string; problem: string } | undefined {
  const endpoints = useEndpoints({ enabled: endpoint_id !== null, refetchInterval: 5000 }).data?.data;
  if (endpoint_status === "disabled") return { label: "Paused", problem: "Forwarding is paused" };
  if (endpoint_status === "pending_verification")
    return { label: "Not verified", problem: "Your server is not verified" };
  const isFailing = endpoints?.some(({ id, circuit }) => id === endpoint_id && circuit === "open");
  return isFailing ? { label: "Failing", problem: "Your server is failing" } : undefined;
}

export function StateBadge({ connection }: { connection: Connection }): ReactNode {
  const { route } = connection;
  const trouble = useForwardTrouble(connection);
  if (route.in_sync === false)
    return (
      <Badge dot tone="danger">
        Out of sync
      </Badge>
    );
  if (trouble)
    return (
      <Badge dot tone="warning">
        {trouble.label}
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
