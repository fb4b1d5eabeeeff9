import { formatCount } from "@/components/ui/format";
import type { CancelReason } from "@/lib/delivery/backlog/schemas";
import type { Delivery } from "@/lib/delivery/history/schemas";

const WAITS: Record<NonNullable<Delivery["waiting_for"]>, string> = {
  answer: "An attempt is under way.",
  turn: "It is due, and waits for its turn at the endpoint.",
  retry: "Postern will try again by itself.",
  circuit: "The endpoint's circuit is open, so it waits for the next probe without using up attempts.",
  line: "It waits for an earlier delivery of its conversation, without using up attempts.",
  resume: "The endpoint is paused. Nothing is lost: it is sent when the endpoint is resumed.",
  verification: "The endpoint's URL is not verified. Nothing is lost: it is sent once it is.",
};

const CANCELLATIONS: Record<CancelReason, string> = {
  not_in_format: "The endpoint changed to a format that has no such event.",
  contact_erased: "The contact that its event was about was erased.",
  endpoint_deleted: "Its endpoint was deleted.",
  replay_succeeded: "A replay of the same event reached the endpoint, so this chain was no longer needed.",
  replay_cancelled: "The replay that it belonged to was cancelled.",
  requested: "Someone cancelled it.",
  payload_expired: "The event's content was erased before it could be delivered.",
};

const RESOLUTIONS: Record<NonNullable<Delivery["resolution"]>, string> = {
  open: "Postern will not try again by itself. The event can be replayed for as long as it is kept.",
  replayed: "This delivery was given up, but a replay, below, has since brought the event to the endpoint.",
  dismissed:
    "It was dismissed, so the overview no longer asks. The event can be replayed for as long as it is kept.",
  repeat: "It was a replay, and died too. The event's earlier dead delivery stands for both.",
  unreplayable: "Its event has been erased or its endpoint deleted, so it cannot be replayed.",
};

/** What became of a delivery, in plain words. */
export function describeOutcome(delivery: Delivery): { title: string; detail: string } {
  const attempts = formatCount(delivery.attempt_count, "attempt");
  const wait = delivery.waiting_for ? WAITS[delivery.waiting_for] : "";
  // Only the loss of its endpoint leaves an unfinished delivery with nothing to wait for.
  if (delivery.finished_at === null && delivery.waiting_for === null)
    return { title: "Being cancelled", detail: "Its endpoint was deleted, so it will not be sent." };
  switch (delivery.status) {
    case "succeeded":
      return {
        title:
          delivery.attempt_count === 1 ? "Delivered at the first attempt" : `Delivered after ${attempts}`,
        detail: `The receiver answered ${delivery.http_status}.`,
      };
    case "pending":
      return { title: "Not delivered yet", detail: wait };
    case "failed":
      return { title: `Not delivered after ${attempts}`, detail: wait };
    case "dead": {
      const detail = RESOLUTIONS[delivery.resolution ?? "open"];
      if (delivery.resolution === "replayed") return { title: "Recovered by a replay", detail };
      return {
        title:
          delivery.attempt_count === 0 ? "Given up behind an open circuit" : `Given up after ${attempts}`,
        detail,
      };
    }
    case "cancelled":
      return {
        title: "Cancelled",
        detail: delivery.cancel_reason ? CANCELLATIONS[delivery.cancel_reason] : "",
      };
  }
}
