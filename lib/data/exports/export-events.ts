import type { Context } from "@/lib/access/context";
import { Prisma } from "@/lib/base/db/generated/client";
import { eventConditions } from "@/lib/log/events/event-conditions";
import { readEnvelopes } from "@/lib/log/events/read-envelopes";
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
  const { lastSeq } = await db.logHead.findUniqueOrThrow({ where: { workspaceId } });
  const conditions = await eventConditions(context, filters);
  for (let after = 0; ;) {
    const where = Prisma.sql`${conditions} AND e.seq > ${after}::bigint AND e.seq <= ${lastSeq}::bigint`;
    const { envelopes, more } = await readEnvelopes(context, { ...BATCH, where, order: "asc", includeRaw });
    yield Buffer.concat(envelopes.flatMap(({ parts }) => asLine(parts)));
    if (!more) return;
    after = envelopes.at(-1)?.seq ?? after + BATCH.limit;
  }
}
