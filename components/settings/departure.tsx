"use client";

import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/use-api";
import { Callout } from "@/components/ui/callout";
import { formatCount } from "@/components/ui/format";

// What else changes when someone steps down or goes. Each reads anew when its dialog opens.

export function LostInvitations({ email }: { email: string }): ReactNode {
  const { data } = useApiQuery("/v1/invitations", { query: { limit: 200 } }, { staleTime: 0 });
  const sent = data?.data.filter(({ invited_by }) => invited_by === email) ?? [];
  return (
    sent.length > 0 && (
      <Callout
        tone="warning"
        title={`This withdraws ${formatCount(sent.length, "invitation")} from ${email}`}
      >
        An owner can invite them again: {sent.map((invitation) => invitation.email).join(", ")}.
      </Callout>
    )
  );
}

export function LostAlerts({ email }: { email: string }): ReactNode {
  const listed = useApiQuery("/v1/settings", {}, { staleTime: 0 }).data?.alert_emails ?? [];
  const others = listed.filter((address) => address !== email);
  return (
    listed.includes(email) && (
      <Callout tone="warning" title={`This takes ${email} off the alert list`}>
        Alerts will go to {others.join(", ") || "the owners"}.
      </Callout>
    )
  );
}
