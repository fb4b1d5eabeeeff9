import type { QueryParams } from "@/components/api/urls";
import type { Tone } from "@/components/ui/tone";
import type { DeliveryFigures } from "@/lib/monitoring/stats/schemas";

export interface Outcome {
  label: string;
  tone: Tone;
  /** Those that list these deliveries. The figures count no replay, except as the one that delivered an event. */
  filters: QueryParams;
  value: (figures: DeliveryFigures) => number;
}

/** What became of the deliveries, with those that a replay made good counted as delivered. They add up to all. */
export const OUTCOMES = {
  delivered: {
    label: "Delivered",
    tone: "success",
    filters: { status: "succeeded" },
    value: ({ succeeded, recovered, superseded }) => succeeded + recovered + superseded,
  },
  waiting: {
    label: "Waiting",
    tone: "warning",
    filters: { status: "pending,failed", is_replay: false },
    value: ({ waiting }) => waiting,
  },
  dead: {
    label: "Dead",
    tone: "danger",
    filters: { status: "dead", resolution: "open,dismissed,unreplayable", is_replay: false },
    value: ({ dead, recovered }) => dead - recovered,
  },
  cancelled: {
    label: "Cancelled",
    tone: "neutral",
    filters: { status: "cancelled", is_replay: false },
    value: ({ cancelled, superseded }) => cancelled - superseded,
  },
} satisfies Record<string, Outcome>;
