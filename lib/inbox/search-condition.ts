import { Prisma } from "@/lib/infra/db/generated/client";
import { searchQuery } from "./search-terms";

/** SQL over `contacts k`. */
export function searchCondition(typed: string): Prisma.Sql {
  const query = searchQuery(typed);
  return query === undefined ? Prisma.sql`FALSE` : Prisma.sql`k.terms @@ ${query}::tsquery`;
}
