import type { Services } from "@/lib/base/process/services";

/** The tables of any schema that hold `text` in any column, as text or as bytes. */
export async function tablesHolding({ db }: Services, text: string) {
  const tables = await db.$queryRaw<{ name: string }[]>`
    SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables
    WHERE schemaname NOT IN ('pg_catalog', 'information_schema') ORDER BY name`;
  const holding = [];
  for (const { name } of tables) {
    const rows = await db.$queryRawUnsafe<unknown[]>(
      `SELECT 1 FROM ${name} whole WHERE strpos(whole::text, $1) > 0 OR strpos(whole::text, $2) > 0 LIMIT 1`,
      text,
      Buffer.from(text).toString("hex"),
    );
    if (rows.length > 0) holding.push(name.replace("public.", ""));
  }
  return holding;
}
