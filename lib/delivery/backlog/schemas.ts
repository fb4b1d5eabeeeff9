export const DELIVERY_STATUSES = ["pending", "failed", "succeeded", "dead", "cancelled"] as const;
export const CANCEL_REASONS = [
  "endpoint_deleted",
  "replay_succeeded",
  "replay_cancelled",
  "payload_expired",
  "contact_erased",
  "not_in_format",
  "requested",
] as const;

export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];
export type CancelReason = (typeof CANCEL_REASONS)[number];
