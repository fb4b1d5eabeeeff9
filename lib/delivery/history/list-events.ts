import type { Context } from "@/lib/access/context";
import { sql, type Sql } from "@/lib/base/db/sql";
import { JsonText } from "@/lib/base/output";
import { deliveriesOfEvents, findDelivery } from "@/lib/delivery/backlog/find";
import { envelopeParts } from "@/lib/log/events/envelope";
import { eventConditions } from "@/lib/log/events/event-conditions";
import { readEnvelopes } from "@/lib/log/events/read-envelopes";
import type { ListedEvent, ListEventsInput } from "@/lib/log/events/schemas";
import { timesReceived } from "@/lib/log/store/read";
import { checkSince, type Log } from "@/lib/log/store/retention-window";
import type { StoredEvent } from "@/lib/log/store/stored-event";
import { RESOLUTION } from "./resolution";

const MAX_PAGE_BYTES = 8 * 1024 * 1024;
const COMMA = Buffer.from(",");

async function position(context: Context, { since, cursor }: ListEventsInput): Promise<Sql> {
  if (since !== undefined) {
    const lastRead = Math.max(since, Number(cursor ?? 0));
    await checkSince(context, lastRead);
    return sql`e.seq > ${lastRead}::bigint`;
  }
  return cursor === undefined ? sql`TRUE` : sql`e.seq < ${cursor}::bigint`;
}

type Outcome = Pick<ListedEvent, "times_received" | "delivery_counts" | "dead_replayed">;

/** What became of each of a page's events. */
async function loadOutcomes(
  { db, workspaceId }: Log,
  events: StoredEvent[],
): Promise<(event: StoredEvent) => Outcome> {
  const seqs = events.map(({ seq }) => seq);
  const [times, counts] = await Promise.all([
    timesReceived(db, workspaceId, seqs),
    db.$queryRaw<{ seq: number; status: string; count: number; replayed: number }[]>`
      SELECT event_seq::float8 AS seq, status::text, count(*)::int AS count, count(*) FILTER (WHERE ${RESOLUTION} = 'replayed')::int AS replayed
      FROM ${deliveriesOfEvents(workspaceId, seqs)} d GROUP BY 1, 2`,
  ]);
  return ({ seq }) => {
    const own = counts.filter((count) => count.seq === seq);
    return {
      times_received: times.get(seq),
      delivery_counts: Object.fromEntries(own.map(({ status, count }) => [status, count])),
      dead_replayed: own.find(({ status }) => status === "dead")?.replayed ?? 0,
    };
  };
}

export async function listEvents(context: Context, input: ListEventsInput): Promise<JsonText> {
  const { events, more, rawOf } = await readEnvelopes(context, {
    where: sql`${await eventConditions(context, input, findDelivery)} AND ${await position(context, input)}`,
    order: input.since === undefined ? "desc" : "asc",
    limit: input.limit,
    maxBytes: MAX_PAGE_BYTES,
    includeRaw: input.include_raw,
  });
  const outcomeOf = input.include_outcome ? await loadOutcomes(context, events) : undefined;
  const envelopes = events.map((event) => envelopeParts(event, rawOf(event), outcomeOf?.(event)));
  const last = events.at(-1);
  return new JsonText([
    Buffer.from('{"data":['),
    ...envelopes.flatMap((parts, index) => (index === 0 ? parts : [COMMA, ...parts])),
    Buffer.from(`],"next_cursor":${more && last ? `"${last.seq}"` : "null"}}`),
  ]);
}
