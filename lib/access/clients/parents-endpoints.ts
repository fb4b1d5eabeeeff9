import { randomUUID } from "node:crypto";
import type { Context } from "@/lib/access/context";
import { sql, type Sql } from "@/lib/base/db/sql";
import { isUuid } from "@/lib/base/input";

// A client has a copy of each `for_clients` endpoint of its parent's, which its own people must not see. Deliveries,
// replays and statistics outlive an endpoint, so it is the id that tells a copy: a UUID of version 8, not 4.

const VERSION_AT = 14;
const COPY_VERSION = "8";

type Viewer = Pick<Context, "side">;

export function newCopyId(): string {
  const id = randomUUID();
  return id.slice(0, VERSION_AT) + COPY_VERSION + id.slice(VERSION_AT + 1);
}

export function isCopyId(id: string): boolean {
  return isUuid(id) && id[VERSION_AT] === COPY_VERSION;
}

export function maySee({ side }: Viewer, endpointId: string): boolean {
  return side !== "client" || !isCopyId(endpointId);
}

/** `maySee` in SQL. */
export function isSeen({ side }: Viewer, endpointId: Sql): Sql {
  return side === "client"
    ? sql`substr(${endpointId}::text, ${VERSION_AT + 1}::int, 1) <> ${COPY_VERSION}`
    : sql`TRUE`;
}

/** `maySee` for Prisma's queries of endpoints. */
export function seenEndpoints({ side }: Viewer): { originalId?: null } {
  return side === "client" ? { originalId: null } : {};
}
