import type pg from "pg";
import { LEDGER } from "@/lib/base/db/migrations";

export interface Table {
  name: string;
  columns: { name: string; type: string }[];
}

/** The tables that a backup holds. The queue has a schema of its own, and is rebuilt from these. */
export async function listTables(client: pg.Client): Promise<Table[]> {
  const { rows } = await client.query<Table>(
    `SELECT c.relname AS name,
       json_agg(json_build_object('name', a.attname, 'type', format_type(a.atttypid, a.atttypmod)) ORDER BY a.attnum) AS columns
     FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
     WHERE c.relnamespace = quote_ident(current_schema())::regnamespace AND c.relkind = 'r' AND c.relpersistence = 'p'
       AND c.relname <> $1 AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
       AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND deptype = 'e')
     GROUP BY c.relname ORDER BY c.relname`,
    [LEDGER],
  );
  return rows;
}

export function nameList(client: pg.Client, named: { name: string }[]): string {
  return named.map(({ name }) => client.escapeIdentifier(name)).join(", ");
}
