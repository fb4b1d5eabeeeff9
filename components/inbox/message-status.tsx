import { Check, CheckCheck, CircleAlert, Clock, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "@/components/ui/cn";
import { type Tone, TONE_TEXT } from "@/components/ui/tone";

const LOOKS = new Map<string, [label: string, icon: LucideIcon, tone: Tone]>([
  ["received", ["Received", Check, "neutral"]],
  ["accepted", ["Accepted by Meta", Clock, "neutral"]],
  ["sent", ["Sent", Check, "neutral"]],
  ["delivered", ["Delivered", CheckCheck, "neutral"]],
  ["read", ["Read", CheckCheck, "accent"]],
  ["played", ["Played", CheckCheck, "accent"]],
  ["failed", ["Failed", CircleAlert, "danger"]],
]);

/** Takes any word, since Meta adds statuses. */
export function MessageStatus({ status }: { status: string }): ReactNode {
  const [label, Icon, tone] = LOOKS.get(status) ?? [status, Clock, "neutral"];
  return (
    <span className={cn("inline-flex items-center gap-1 align-top font-medium", TONE_TEXT[tone])}>
      <Icon className="size-3.5" />
      {label}
    </span>
  );
}
