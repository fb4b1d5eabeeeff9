import type { Context } from "@/lib/access/context";
import { Prisma } from "@/lib/base/db/generated/client";
import { JsonText } from "@/lib/base/output";
import { checkSince } from "./check-since";
import { eventConditions } from "./event-conditions";
import { readEnvelopes } from "./read-envelopes";
import type { ListEventsInput } from "./schemas";

const MAX_PAGE_BYTES = 8 * 1024 * 1024;
const COMMA = Buffer.from(",");

async function position(context: Context, { since, cursor }: ListEventsInput): Promise<Prisma.Sql> {
  if (since !== undefined) {
    const lastRead = Math.max(since, Number(cursor ?? 0));
    await checkSince(context, lastRead);
    return Prisma.sql`e.seq > ${lastRead}::bigint`;
  }
  return cursor === undefined ? Prisma.sql`TRUE` : Prisma.sql`e.seq < ${cursor}::bigint`;
}

export async function listEvents(context: Context, input: ListEventsInput): Promise<JsonText> {
  const { envelopes, more } = await readEnvelopes(context, {
    where: Prisma.sql`${await eventConditions(context, input)} AND ${await position(context, input)}`,
    order: input.since === undefined ? "desc" : "asc",
    limit: input.limit,
    maxBytes: MAX_PAGE_BYTES,
    includeRaw: input.include_raw,
    includeOutcome: input.include_outcome,
  });
  const last = envelopes.at(-1);
  return new JsonText([
    Buffer.from('{"data":['),
    ...envelopes.flatMap(({ parts }, index) => (index === 0 ? parts : [COMMA, ...parts])),
    Buffer.from(`],"next_cursor":${more && last ? `"${last.seq}"` : "null"}}`),
  ]);
}
