import type pg from "pg";
import { StartupError } from "@/lib/base/errors";
import { VALUE_SPELLING, type TableLine } from "./format";
import { readBackup, type BackupFile } from "./read-backup";
import { listTables, nameList, type Table } from "./tables";

interface Reversible {
  remove: string;
  putBack: string;
}

/**
 * What must be out of the way, in the order for putting it back. Triggers would count each row a second time,
 * foreign keys would want the tables in order, and an index is built faster in one go.
 */
const OBSTACLES = `
  SELECT format('DROP INDEX %s', indexrelid::regclass) AS remove, pg_get_indexdef(indexrelid) AS "putBack", 1 AS turn
  FROM pg_index WHERE indrelid = ANY($1::regclass[]) AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid)
  UNION ALL
  SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
    format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)), 2
  FROM pg_constraint WHERE contype = 'f' AND confrelid = ANY($1::regclass[])
  UNION ALL
  SELECT format('ALTER TABLE %s DISABLE TRIGGER USER', name), format('ALTER TABLE %s ENABLE TRIGGER USER', name), 3
  FROM unnest($1::regclass[]) name
  ORDER BY turn`;

/** Names and types come from the database. The file only says which are meant. */
function insertStatement(client: pg.Client, tables: Table[], wanted: TableLine): string {
  const table = tables.find(({ name }) => name === wanted.table);
  const columns = wanted.columns.flatMap((name) => table?.columns.find((it) => it.name === name) ?? []);
  if (!table || columns.length !== wanted.columns.length) {
    throw new StartupError("The backup's tables do not match its migrations: use another backup.");
  }
  return `INSERT INTO ${nameList(client, [table])} (${nameList(client, columns)}) OVERRIDING SYSTEM VALUE
    SELECT ${columns.map(({ type }, index) => `(line ->> ${index})::${type}`).join(", ")}
    FROM jsonb_array_elements($1::jsonb) line`;
}

/** Fills the tables from a backup in one transaction, so that a failure or a kill leaves them empty. */
export async function loadRows(client: pg.Client, file: BackupFile): Promise<void> {
  const tables = await listTables(client);
  await client.query(VALUE_SPELLING);
  await client.query("BEGIN");
  const { rows: obstacles } = await client.query<Reversible>(OBSTACLES, [
    tables.map(({ name }) => client.escapeIdentifier(name)),
  ]);
  for (const { remove } of obstacles.toReversed()) await client.query(remove);
  // A migration may have put rows there, which the backup has too.
  await client.query(`TRUNCATE ${nameList(client, tables)}`);
  const { sequences } = await readBackup(file, (table, rows) =>
    client.query(insertStatement(client, tables, table), [`[${rows.join(",")}]`]),
  );
  for (const [name, value] of Object.entries(sequences))
    await client.query("SELECT setval(quote_ident($1), $2)", [name, value]);
  for (const [index, { putBack }] of obstacles.entries()) {
    file.onProgress?.("Indexing", index / obstacles.length);
    await client.query(putBack);
  }
  await client.query(`ANALYZE ${nameList(client, tables)}`);
  await client.query("COMMIT");
  file.onProgress?.("Indexing", 1);
}
