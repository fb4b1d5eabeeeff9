import { Prisma } from "@/lib/base/db/generated/client";

/** SQL for "the type in `column` matches one of these patterns". */
export function typeCondition(column: Prisma.Sql, patterns: string[]): Prisma.Sql {
  if (patterns.includes("*")) return Prisma.sql`TRUE`;
  const conditions = patterns.map((pattern) => {
    if (!pattern.endsWith(".*")) return Prisma.sql`${column} = ${pattern}`;
    // "/" is the character after ".", so this range is the family, and an index can serve it.
    const family = pattern.slice(0, -2);
    return Prisma.sql`(${column} >= ${`${family}.`} AND ${column} < ${`${family}/`})`;
  });
  return Prisma.sql`(${Prisma.join(conditions, " OR ")})`;
}
