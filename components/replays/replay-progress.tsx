import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { formatNumber } from "@/components/ui/format";
import { ProportionBar } from "@/components/ui/progress";
import type { Tone } from "@/components/ui/tone";
import type { Replay, ReplayProgress } from "@/lib/delivery/replays/schemas";

const PARTS: { key: keyof ReplayProgress; label: string; tone: Tone }[] = [
  { key: "succeeded", label: "delivered", tone: "success" },
  { key: "retrying", label: "retrying", tone: "warning" },
  { key: "dead", label: "dead", tone: "danger" },
  { key: "cancelled", label: "cancelled", tone: "neutral" },
  { key: "waiting", label: "queued", tone: "neutral" },
];

function total(replays: Replay[], key: keyof ReplayProgress): number {
  return replays.reduce((sum, { progress }) => sum + progress[key], 0);
}

function lookOf(replays: Replay[]): [label: string, tone: Tone] {
  if (replays.some(({ finished_at }) => finished_at === null))
    return total(replays, "succeeded") > 0 ? ["Running", "accent"] : ["Queued", "neutral"];
  if (replays.some(({ status }) => status === "cancelled")) return ["Cancelled", "neutral"];
  if (total(replays, "dead") > 0) return ["Ended with failures", "danger"];
  return ["Completed", "success"];
}

/** Like `ReplayBar`, it shows several replays as one, for those that continue each other. */
export function ReplayBadge({ replays }: { replays: Replay[] }): ReactNode {
  const [label, tone] = lookOf(replays);
  return (
    <Badge dot tone={tone}>
      {label}
    </Badge>
  );
}

export function ReplayBar({ replays }: { replays: Replay[] }): ReactNode {
  const parts = PARTS.map(({ key, ...part }) => ({ ...part, value: total(replays, key) }));
  const words = parts
    .filter(({ value }) => value > 0)
    .map(({ value, label }) => `${formatNumber(value)} ${label}`);
  return (
    <div className="min-w-0 space-y-1">
      <ProportionBar parts={parts} />
      <p className="text-xs whitespace-normal text-muted tabular-nums">
        {words.join(", ") || "Nothing to send"}
      </p>
    </div>
  );
}
