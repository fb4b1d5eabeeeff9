import { after, MINUTE } from "@/lib/base/clock";
import type { RetryPolicy } from "@/lib/base/config/settings";

export const FAILURES_TO_OPEN = 5;
export const PROBES_PER_TICK = 20;

export interface Circuit {
  consecutiveFailures: number;
  circuitOpenedAt: Date | null;
  nextProbeAt: Date | null;
}

const CLOSED: Circuit = { consecutiveFailures: 0, circuitOpenedAt: null, nextProbeAt: null };

/**
 * Whether an open circuit's tick is so overdue that no worker can have been running, or the endpoint was paused. It
 * stays so until an attempt has been recorded, and until then nothing is known of the receiver.
 */
export function hasStoppedTicking(
  { nextProbeAt }: Circuit,
  now: Date,
  { circuitTickMs, horizonMs }: RetryPolicy,
): boolean {
  // However short the horizon, it must not pass unseen between two ticks.
  const patienceMs = Math.max(3 * circuitTickMs, Math.min(MINUTE, horizonMs / 2));
  return nextProbeAt !== null && now > after(nextProbeAt, patienceMs);
}

export function circuitAfter(circuit: Circuit, succeeded: boolean, now: Date, policy: RetryPolicy): Circuit {
  if (succeeded) return CLOSED;
  const consecutiveFailures = circuit.consecutiveFailures + 1;
  const opens = circuit.circuitOpenedAt === null && consecutiveFailures >= FAILURES_TO_OPEN;
  return {
    consecutiveFailures,
    circuitOpenedAt: opens ? now : circuit.circuitOpenedAt,
    nextProbeAt:
      opens || hasStoppedTicking(circuit, now, policy)
        ? after(now, policy.circuitTickMs)
        : circuit.nextProbeAt,
  };
}
