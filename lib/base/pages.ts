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
