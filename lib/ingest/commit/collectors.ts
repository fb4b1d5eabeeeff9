import type { Subscription } from "@/lib/delivery/matching/subscription";

export interface Collector extends Subscription {
  /** Active, with its circuit closed. Otherwise a wake-up would find nothing to send. */
  isSending: boolean;
  stoppedAt: string | null;
  stoppedMs: number;
}

/** The endpoints of workspace $1 that collect, as the text of a JSON list. */
export const COLLECTORS = `(
  SELECT coalesce(json_agg(collector), '[]')::text FROM (
    SELECT id, format, event_types AS "eventTypes", phone_number_ids AS "phoneNumberIds",
      status = 'active' AND circuit_opened_at IS NULL AS "isSending",
      stopped_at AS "stoppedAt", stopped_ms AS "stoppedMs"
    FROM endpoints WHERE workspace_id = $1 AND collects_from_seq IS NOT NULL
  ) collector
)`;
