import { Prisma } from "./generated/client";

/** SQL with its values kept apart. Pieces nest, so that one statement can be put together from several owners' parts. */
export type Sql = Prisma.Sql;

export const { sql, join, raw, empty } = Prisma;

/** Whatever runs SQL: Prisma, one of its transactions, or `HotSql`. */
export interface SqlRunner {
  $queryRaw<Rows = unknown>(statement: Sql | TemplateStringsArray, ...values: unknown[]): Promise<Rows>;
  /** Sends a statement without waiting for it. If it fails, so does the transaction. */
  sendAhead?(statement: Sql): void;
}

/** Runs a statement that gives nothing back. As the last of a hot transaction, it shares its trip with the COMMIT. */
export async function write(db: SqlRunner, statement: Sql): Promise<void> {
  if (db.sendAhead) db.sendAhead(statement);
  else await db.$queryRaw(statement);
}

/** SQL for a time as a number, which the driver reads far faster. */
export function milliseconds(column: string): Sql {
  return raw(`round(date_part('epoch', ${column}) * 1000)`);
}

/** Runs of at most `size` items, so that neither one statement nor one turn of the event loop grows with the list. */
export function inChunks<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}
