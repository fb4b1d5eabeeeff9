import { join, sql, type Sql } from "@/lib/base/db/sql";

/** SQL for "the type in `column` matches one of these patterns". */
export function typeCondition(column: Sql, patterns: string[]): Sql {
  if (patterns.includes("*")) return sql`TRUE`;
  const conditions = patterns.map((pattern) => {
    if (!pattern.endsWith(".*")) return sql`${column} = ${pattern}`;
    // "/" is the character after ".", so this range is the family, and an index can serve it.
    const family = pattern.slice(0, -2);
    return sql`(${column} >= ${`${family}.`} AND ${column} < ${`${family}/`})`;
  });
  return sql`(${join(conditions, " OR ")})`;
}
