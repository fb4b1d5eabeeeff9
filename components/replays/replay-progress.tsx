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

/** Green only if everything arrived. */
function lookOf({ status, progress, queued, finished_at }: Replay): [label: string, tone: Tone] {
  const { succeeded, retrying, dead, cancelled } = progress;
  if (status === "cancelled") return [finished_at ? "Cancelled" : "Cancelling", "neutral"];
  if (status === "queued") return ["Queued", "neutral"];
  if (status === "running") {
    if (retrying + dead === 0) return ["Running", "accent"];
    return [succeeded === 0 ? "Failing" : "Running with failures", "warning"];
  }
  if (dead > 0) return ["Ended with failures", "danger"];
  if (cancelled > 0) return ["Partly cancelled", "neutral"];
  return queued === 0 ? ["Empty", "neutral"] : ["Completed", "success"];
}

export function ReplayBadge({ replay }: { replay: Replay }): ReactNode {
  const [label, tone] = lookOf(replay);
  return (
    <Badge dot tone={tone}>
      {label}
    </Badge>
  );
}

export function ReplayBar({ replay }: { replay: Replay }): ReactNode {
  const parts = PARTS.map(({ key, ...part }) => ({ ...part, value: replay.progress[key] }));
  const words = parts
    .filter(({ value }) => value > 0)
    .map(({ value, label }) => `${formatNumber(value)} ${label}`);
  if (replay.is_queueing) words.push("looking for more");
  return (
    <div className="min-w-0 space-y-1">
      <ProportionBar parts={parts} />
      <p className="text-xs whitespace-normal text-muted tabular-nums">
        {words.join(", ") || "Nothing to send"}
      </p>
    </div>
  );
}
