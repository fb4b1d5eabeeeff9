import { setTimeout as sleep } from "node:timers/promises";
import type pg from "pg";
import { SEALED_VALUES, Vault, type Keyring } from "@/lib/base/vault";
import { listTables } from "@/lib/data/backup/tables";

const ROWS_AT_ONCE = 200;
const LOOK_EVERY_MS = 50;
/** Columns that hold sealed values, though their names do not say so. */
const OTHER_SEALED_COLUMNS = ["sources.former_app_secrets"];

/** The names are quoted for SQL. */
interface SealedColumn {
  table: string;
  column: string;
  type: string;
}

export interface Resealed {
  /** Fields that were encrypted anew. */
  changed: number;
  /** Values that no key opens, which are left as they are. */
  unreadable: number;
}

async function sealedColumns(client: pg.Client): Promise<SealedColumn[]> {
  return (await listTables(client)).flatMap((table) =>
    table.columns
      .filter(
        ({ name }) => name.startsWith("sealed_") || OTHER_SEALED_COLUMNS.includes(`${table.name}.${name}`),
      )
      .map(({ name, type }) => ({
        table: client.escapeIdentifier(table.name),
        column: client.escapeIdentifier(name),
        type,
      })),
  );
}

/** Waits for the transactions that are changing the table now, since they may hold a value under the old key. Later ones go ahead. */
async function outwaitWriters(client: pg.Client, table: string): Promise<void> {
  const writersAmong = async (earlier: string[] | null): Promise<string[]> => {
    const { rows } = await client.query<{ id: string }>(
      `SELECT virtualtransaction AS id FROM pg_locks
       WHERE database = (SELECT oid FROM pg_database WHERE datname = current_database()) AND relation = $1::regclass
         AND mode IN ('RowShareLock', 'RowExclusiveLock') AND ($2::text[] IS NULL OR virtualtransaction = ANY ($2))`,
      [table, earlier],
    );
    return rows.map(({ id }) => id);
  };
  for (let writers = await writersAmong(null); writers.length > 0; writers = await writersAmong(writers))
    await sleep(LOOK_EVERY_MS);
}

/** The column's values as they stand at one moment. No transaction stays open meanwhile. */
async function* valuesOf(
  client: pg.Client,
  { table, column }: SealedColumn,
): AsyncGenerator<{ place: string; text: string }[]> {
  await client.query(
    `DECLARE sealed CURSOR WITH HOLD FOR SELECT ctid::text AS place, ${column}::text AS text FROM ${table} WHERE ${column} IS NOT NULL`,
  );
  for (;;) {
    const { rows } = await client.query<{ place: string; text: string }>(`FETCH ${ROWS_AT_ONCE} FROM sealed`);
    if (rows.length === 0) break;
    yield rows;
  }
  await client.query("CLOSE sealed");
}

/** It passes over a row that is locked or has changed, so it waits for nobody and overwrites nothing newer. */
async function replace(
  client: pg.Client,
  { table, column, type }: SealedColumn,
  changes: { place: string; text: string; resealed: string }[],
): Promise<number> {
  const { rowCount } = await client.query(
    `UPDATE ${table} target SET ${column} = change.resealed::${type}
     FROM jsonb_to_recordset($1) change (place tid, text text, resealed text),
       LATERAL (SELECT ctid FROM ${table} WHERE ctid = change.place AND ${column}::text = change.text FOR NO KEY UPDATE SKIP LOCKED) free
     WHERE target.ctid = free.ctid`,
    [JSON.stringify(changes)],
  );
  return rowCount ?? 0;
}

/** Goes over the column until it finds nothing under a former key. */
async function resealColumn(client: pg.Client, sealed: SealedColumn, ring: Keyring): Promise<Resealed> {
  const [current, all] = [new Vault(ring.current), new Vault()];
  all.use(ring);
  let changed = 0;
  for (;;) {
    let [found, unreadable] = [0, 0];
    const reseal = (value: string): string => {
      if (current.tryOpen(value) !== undefined) return value;
      const text = all.tryOpen(value);
      if (text === undefined) unreadable++;
      return text === undefined ? value : current.seal(text);
    };
    await outwaitWriters(client, sealed.table);
    for await (const rows of valuesOf(client, sealed)) {
      const changes = rows
        .map((row) => ({ ...row, resealed: row.text.replace(SEALED_VALUES, reseal) }))
        .filter(({ text, resealed }) => resealed !== text);
      found += changes.length;
      if (changes.length > 0) changed += await replace(client, sealed, changes);
    }
    if (found === 0) return { changed, unreadable };
  }
}

/** Encrypts every stored secret with the current key. Each statement commits by itself, so it can stop anywhere. */
export async function resealAll(
  client: pg.Client,
  ring: Keyring,
  onProgress: (share: number) => void,
): Promise<Resealed> {
  const columns = await sealedColumns(client);
  const total = { changed: 0, unreadable: 0 };
  for (const [index, column] of columns.entries()) {
    onProgress(index / columns.length);
    const { changed, unreadable } = await resealColumn(client, column, ring);
    total.changed += changed;
    total.unreadable += unreadable;
  }
  onProgress(1);
  return total;
}
