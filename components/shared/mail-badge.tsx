import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { Tone } from "@/components/ui/tone";
import type { MailState } from "@/lib/base/mail/schemas";

type Mail = { state: MailState; last_error: string | null };

function lookOf({ state, last_error }: Mail): [label: string, tone: Tone] {
  if (state === "failed") return ["Failed", "danger"];
  if (state === "saved") return ["Saved to file", "neutral"];
  if (state === "waiting") return last_error ? ["Retrying", "warning"] : ["Sending", "accent"];
  return last_error ? ["Sent to some", "warning"] : ["Sent", "success"];
}

export function MailBadge({ mail }: { mail: Mail }): ReactNode {
  const [label, tone] = lookOf(mail);
  return (
    <Badge dot tone={tone} title={mail.last_error ?? undefined}>
      {label}
    </Badge>
  );
}
