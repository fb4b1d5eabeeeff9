import { after } from "@/lib/core/clock";

export const FAILURES_TO_OPEN = 5;
export const PROBES_PER_TICK = 20;

export interface Circuit {
  consecutiveFailures: number;
  circuitOpenedAt: Date | null;
  nextProbeAt: Date | null;
}

const CLOSED: Circuit = { consecutiveFailures: 0, circuitOpenedAt: null, nextProbeAt: null };

export function circuitAfter(circuit: Circuit, succeeded: boolean, now: Date, tickMs: number): Circuit {
  if (succeeded) return CLOSED;
  const consecutiveFailures = circuit.consecutiveFailures + 1;
  const opens = circuit.circuitOpenedAt === null && consecutiveFailures >= FAILURES_TO_OPEN;
  return {
    consecutiveFailures,
    circuitOpenedAt: opens ? now : circuit.circuitOpenedAt,
    nextProbeAt: opens ? after(now, tickMs) : circuit.nextProbeAt,
  };
}
