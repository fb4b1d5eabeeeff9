import { formatCount } from "@/components/ui/format";
import type { Tone } from "@/components/ui/tone";
import type { Concern, Situation } from "./concerns";

export interface Health {
  tone: Tone;
  sentence: string;
}

function alarm(worst: Concern, concerns: Concern[], { status }: Situation): string {
  if (worst.kind === "signatures") return "Incoming events are being refused, and may be lost.";
  if (worst.kind === "workers") return "Nothing is being delivered, but every event is stored.";
  if (worst.kind === "route") return "Meta may be sending a number's events to the wrong place.";
  if (worst.kind === "circuit") {
    const failing = concerns.filter(({ kind }) => kind === "circuit").length;
    return `${formatCount(failing, "endpoint is", "endpoints are")} failing, but every event is stored.`;
  }
  const dead = status.endpoints.reduce((sum, endpoint) => sum + endpoint.dead, 0);
  return `${formatCount(dead, "delivery needs", "deliveries need")} a replay, but every event is stored.`;
}

/** Answers the first question of an incident: is anything lost? `concerns` are most urgent first. */
export function healthOf(situation: Situation, concerns: Concern[]): Health {
  const { sources, endpoints, status } = situation;
  const [worst] = concerns;
  if (worst?.tone === "danger") return { tone: "danger", sentence: alarm(worst, concerns, situation) };
  if (worst?.tone === "warning") {
    const warnings = concerns.filter(({ tone }) => tone === "warning").length;
    return { tone: "warning", sentence: `${formatCount(warnings, "thing needs", "things need")} a look.` };
  }
  if (sources.length === 0)
    return { tone: "accent", sentence: "Postern is running, and ready for its first source." };
  if (!status.first_run.event_received)
    return { tone: "accent", sentence: "Postern is waiting for Meta's first event." };
  if (!endpoints.some((endpoint) => endpoint.status === "active"))
    return { tone: "accent", sentence: "Events are being stored, and no endpoint is active to take them." };
  return { tone: "success", sentence: "All is well: events are being stored and delivered." };
}
