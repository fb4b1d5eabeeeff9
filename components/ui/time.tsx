"use client";

import { useSyncExternalStore, type ReactNode } from "react";
import { cn } from "./cn";
import { formatDuration, formatRelative, formatTime, type TimeStyle } from "./format";
import { Tooltip } from "./tooltip";

const listeners = new Set<() => void>();
let timer: ReturnType<typeof setInterval> | undefined;

function subscribe(listener: () => void): () => void {
  if (listeners.size === 0) timer = setInterval(() => listeners.forEach((notify) => notify()), 1000);
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) clearInterval(timer);
  };
}

function thisSecond(): number {
  return Math.floor(Date.now() / 1000) * 1000;
}

/** The time, to the second. One timer serves the whole page. */
export function useNow(): number {
  return useSyncExternalStore(subscribe, thisSecond, thisSecond);
}

interface TimeProps {
  value: string;
  className?: string;
}

/** A moment in the viewer's zone. Pointing at it, like the two below, shows UTC. */
export function Time({ style, ...props }: TimeProps & { style?: TimeStyle }): ReactNode {
  return <Moment {...props}>{formatTime(props.value, style)}</Moment>;
}

/** "3 min ago", kept current. */
export function RelativeTime(props: TimeProps): ReactNode {
  return <Moment {...props}>{formatRelative(Date.parse(props.value) - useNow())}</Moment>;
}

/** "in 4 min 30 s", counting down to the word `done`. */
export function Countdown({ done = "now", ...props }: TimeProps & { done?: string }): ReactNode {
  const secondsLeft = Math.floor((Date.parse(props.value) - useNow()) / 1000);
  return <Moment {...props}>{secondsLeft > 0 ? `in ${formatDuration(secondsLeft * 1000)}` : done}</Moment>;
}

function Moment({ value, className, children }: TimeProps & { children: ReactNode }): ReactNode {
  return (
    <Tooltip content={<BothZones value={value} />}>
      <time dateTime={value} className={cn("whitespace-nowrap", className)}>
        {children}
      </time>
    </Tooltip>
  );
}

function BothZones({ value }: { value: string }): ReactNode {
  return (
    <div className="grid grid-cols-[auto_auto] gap-x-3 gap-y-0.5 tabular-nums">
      <span className="text-muted">Local</span>
      <span>{formatTime(value, "full")}</span>
      <span className="text-muted">UTC</span>
      <span className="font-mono">{new Date(value).toISOString()}</span>
    </div>
  );
}
