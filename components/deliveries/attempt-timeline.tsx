"use client";

import { RadioGroup } from "radix-ui";
import type { ReactNode } from "react";
import { resultOf } from "@/components/shared/delivery-status";
import { cn } from "@/components/ui/cn";
import { formatDuration } from "@/components/ui/format";
import { Countdown, Time } from "@/components/ui/time";
import { TONE_TEXT, type Tone } from "@/components/ui/tone";
import type { DeliveryWithAttempts } from "@/lib/delivery/history/schemas";

const ROW = "relative flex h-8 w-full items-center gap-2.5 px-3 text-left";

interface AttemptTimelineProps {
  delivery: DeliveryWithAttempts;
  selected: number | undefined;
  onSelect: (number: number) => void;
}

/** Newest first, with what is still to come on top. */
export function AttemptTimeline({ delivery, selected, onSelect }: AttemptTimelineProps): ReactNode {
  const { status, attempts, dies_at, next_attempt_at, finished_at } = delivery;
  return (
    <div className="max-h-64 overflow-y-auto rounded-md border py-1">
      {dies_at && <Milestone ahead tone="danger" label="Given up unless delivered" at={dies_at} />}
      {next_attempt_at && (
        <Milestone
          ahead
          tone="accent"
          label={`${delivery.waiting_for === "answer" ? "Under way" : "Next"}: attempt ${delivery.attempt_count + 1}`}
          at={next_attempt_at}
        />
      )}
      {finished_at && status === "dead" && <Milestone tone="danger" label="Given up" at={finished_at} />}
      {finished_at && status === "cancelled" && (
        <Milestone tone="neutral" label="Cancelled" at={finished_at} />
      )}
      {attempts.length > 0 && (
        <RadioGroup.Root
          aria-label="Attempts"
          value={String(selected)}
          onValueChange={(next) => onSelect(Number(next))}
        >
          {attempts.toReversed().map((attempt) => (
            <RadioGroup.Item
              key={attempt.number}
              value={String(attempt.number)}
              className={cn(ROW, "-outline-offset-2 hover:bg-ink/3 aria-checked:bg-accent-soft")}
            >
              <Marker tone={attempt.succeeded ? "success" : "danger"} />
              <span className="w-18 shrink-0 font-medium tabular-nums">Attempt {attempt.number}</span>
              <span className="truncate font-mono text-xs">{resultOf(attempt)}</span>
              <span className="shrink-0 text-xs text-muted max-sm:hidden">
                {formatDuration(attempt.duration_ms)}
              </span>
              <Time value={attempt.started_at} className="ml-auto text-muted" />
            </RadioGroup.Item>
          ))}
        </RadioGroup.Root>
      )}
      <Milestone
        tone="neutral"
        label={delivery.is_replay ? "Queued by a replay" : "Queued"}
        at={delivery.created_at}
      />
    </div>
  );
}

function Milestone({
  label,
  at,
  tone,
  ahead,
}: {
  label: string;
  at: string;
  tone: Tone;
  ahead?: boolean;
}): ReactNode {
  return (
    <div className={ROW}>
      <Marker tone={tone} hollow={ahead} />
      <span className="truncate">{label}</span>
      {ahead && <Countdown value={at} className="text-xs text-muted max-sm:hidden" />}
      <Time value={at} className="ml-auto text-muted" />
    </div>
  );
}

function Marker({ tone, hollow }: { tone: Tone; hollow?: boolean }): ReactNode {
  return (
    <>
      <span className="absolute inset-y-0 left-[16.5px] w-px bg-line-strong" />
      <span
        className={cn(
          "relative size-2.5 shrink-0 rounded-full border-[1.5px] border-current",
          hollow ? "bg-surface" : "bg-current",
          TONE_TEXT[tone],
        )}
      />
    </>
  );
}
