import type { Tone } from "@/components/ui/tone";
import type { DeliveryFigures } from "@/lib/monitoring/stats/schemas";

export interface Outcome {
  label: string;
  tone: Tone;
  /** The statuses that list these deliveries. */
  status: string;
  value: (figures: DeliveryFigures) => number;
}

/** What became of the deliveries, with those that a replay made good counted as delivered. They add up to all. */
export const OUTCOMES = {
  delivered: {
    label: "Delivered",
    tone: "success",
    status: "succeeded",
    value: ({ succeeded, recovered, superseded }) => succeeded + recovered + superseded,
  },
  waiting: { label: "Waiting", tone: "warning", status: "pending,failed", value: ({ waiting }) => waiting },
  dead: { label: "Dead", tone: "danger", status: "dead", value: ({ dead, recovered }) => dead - recovered },
  cancelled: {
    label: "Cancelled",
    tone: "neutral",
    status: "cancelled",
    value: ({ cancelled, superseded }) => cancelled - superseded,
  },
} satisfies Record<string, Outcome>;
