import { z } from "zod";
import { queryNumber, text } from "./input";

export interface Page<Item> {
  data: Item[];
  next_cursor: string | null;
}

export interface PageQuery {
  limit: number;
  cursor?: string;
}

/** The `limit` and `cursor` of a list whose cursors match `cursorPattern`. */
export function pageQuery(cursorPattern: RegExp): {
  limit: z.ZodDefault<z.ZodType<number>>;
  cursor: z.ZodOptional<z.ZodString>;
} {
  return {
    limit: queryNumber(1, 200).default(50).describe("How many items a page holds at most."),
    cursor: text(200)
      .regex(cursorPattern, "Use the next_cursor of the page before.")
      .optional()
      .describe("The next_cursor of the page before."),
  };
}

/** For lists that are ordered by a prefixed ULID, which then is the cursor. */
export const idPageQuery = pageQuery(/^[a-z]+_[0-9A-Z]{26}$/);

/** For lists whose ids are UUIDs. They are ordered by `createdAt` and then `id`, and the cursor holds both. */
export const datedPageQuery = pageQuery(/^\d{1,14}\.[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/);

export function datedCursorOf({ createdAt, id }: { createdAt: Date; id: string }): string {
  return `${createdAt.getTime()}.${id}`;
}

/** The condition for the rows that follow such a cursor. */
export function afterDatedCursor(cursor: string | undefined): {
  OR?: [{ createdAt: { lt: Date } }, { createdAt: Date; id: { lt?: string } }];
} {
  if (cursor === undefined) return {};
  const [time, id] = cursor.split(".");
  const createdAt = new Date(Number(time));
  return { OR: [{ createdAt: { lt: createdAt } }, { createdAt, id: { lt: id } }] };
}

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ data: z.ZodArray<Item>; next_cursor: z.ZodNullable<z.ZodString> }> {
  return z.object({ data: z.array(item), next_cursor: z.string().nullable() });
}

/** Takes `limit + 1` rows: the extra one only shows that another page follows. */
export function toPage<Item>(items: Item[], limit: number, cursorOf: (item: Item) => string): Page<Item> {
  const data = items.slice(0, limit);
  const last = data.at(-1);
  return { data, next_cursor: items.length > limit && last !== undefined ? cursorOf(last) : null };
}
