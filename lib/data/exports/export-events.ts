import type { Context } from "@/lib/access/context";
import { sql } from "@/lib/base/db/sql";
import { envelopeParts } from "@/lib/log/events/envelope";
import { findDelivery } from "@/lib/delivery/backlog/find";
import { eventConditions } from "@/lib/log/events/event-conditions";
import { readEnvelopes } from "@/lib/log/events/read-envelopes";
import { lastSeqOf } from "@/lib/log/store/head";
import type { ExportEventsInput } from "./schemas";

const BATCH = { limit: 500, maxBytes: 2 * 1024 * 1024 };
const NEWLINE = Buffer.from("\n");

/** `raw` is Meta's own text, which may be laid out in lines. In JSON, a line break can only be white space. */
function asLine(parts: Uint8Array[]): Buffer[] {
  const envelope = Buffer.concat(parts);
  for (const lineBreak of ["\n", "\r"])
    for (let at = envelope.indexOf(lineBreak); at !== -1; at = envelope.indexOf(lineBreak, at))
      envelope[at] = 0x20;
  return [envelope, NEWLINE];
}

/** The matching events as JSON Lines, oldest first, up to the newest that there was at the start. */
export async function* exportEvents(
  context: Context,
  { include_raw: includeRaw, ...filters }: ExportEventsInput,
): AsyncGenerator<Uint8Array> {
  const { db, workspaceId } = context;
  const lastSeq = await lastSeqOf(db, workspaceId);
  const conditions = await eventConditions(context, filters, findDelivery);
  for (let after = 0; ;) {
    const where = sql`${conditions} AND e.seq > ${after}::bigint AND e.seq <= ${lastSeq}::bigint`;
    const { events, more, rawOf } = await readEnvelopes(context, { ...BATCH, where, includeRaw });
    yield Buffer.concat(events.flatMap((event) => asLine(envelopeParts(event, rawOf(event)))));
    if (!more) return;
    after = events.at(-1)?.seq ?? after + BATCH.limit;
  }
}
