import type { Statement } from "@/lib/base/db/hot-sql";

/** Once for each delivery, or a receiver that flaps would run it through its ladder in minutes. */
export const pullForward: Statement<[endpointId: string, now: Date], never> = {
  name: "pull-forward",
  text: `
    UPDATE backlog SET due_at = $2, pulled_forward = TRUE
    WHERE endpoint_id = $1 AND due_at > $2 AND lease_id IS NULL AND NOT pulled_forward`,
};
