import type { Statement } from "@/lib/base/db/hot-sql";

/** The time is kept to about a second, which spares a busy source a write with every commit. */
export function touchingSources(sourceIds: string, now: string): string {
  return `
    UPDATE sources SET last_event_at = ${now}, signature_failures_in_a_row = 0
    WHERE workspace_id = $1 AND id = ANY (${sourceIds})
      AND (last_event_at IS NULL OR last_event_at < ${now}::timestamptz - interval '1 second' OR signature_failures_in_a_row > 0)`;
}

export const touchSources: Statement<[workspaceId: string, sourceIds: string[], now: Date], never> = {
  name: "touch-sources",
  text: touchingSources("$2", "$3"),
};
