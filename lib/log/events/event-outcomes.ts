import type { Event as EventRow } from "@/lib/base/db/generated/client";
import type { Log } from "./retention-window";
import type { ListedEvent } from "./schemas";

type Outcome = Pick<ListedEvent, "times_received" | "delivery_counts">;

/** What became of each of a page's events, from one query. */
export async function loadOutcomes(
  { db, workspaceId }: Log,
  events: EventRow[],
): Promise<(event: EventRow) => Outcome> {
  const counts = await db.delivery.groupBy({
    by: ["eventSeq", "status"],
    where: { workspaceId, eventSeq: { in: events.map(({ seq }) => seq) } },
    _count: true,
  });
  return ({ seq, timesReceived }) => ({
    times_received: timesReceived,
    delivery_counts: Object.fromEntries(
      counts.filter(({ eventSeq }) => eventSeq === seq).map(({ status, _count }) => [status, _count]),
    ),
  });
}
