import { randomUUID } from "node:crypto";
import type { Context } from "@/lib/access/context";
import type { Raising } from "@/lib/base/alerting/raise-alert";
import type { Transaction } from "@/lib/base/db/database";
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

/** Sets an alert about an endpoint's copies apart from one about the endpoint itself. */
export const OF_COPIES = "clients";

/**
 * Trouble with a copy is the parent's to know, and when the one receiver is down every client has it. So the
 * findings about an endpoint's copies become one of each kind, in the parent.
 */
export async function gatherCopies(db: Transaction, findings: Raising[]): Promise<Raising[]> {
  const ids = findings.map(({ subjectId }) => subjectId).filter(isCopyId);
  if (ids.length === 0) return findings;
  const copies = await db.$queryRaw<{ id: string; workspaceId: string; subjectId: string }[]>`
    SELECT copy.id, original.workspace_id AS "workspaceId", original.id AS "subjectId"
    FROM endpoints copy JOIN endpoints original ON original.id = copy.original_id WHERE copy.id = ANY (${ids}::uuid[])`;
  const originals = new Map(copies.map(({ id, ...original }) => [id, original]));

  const gathered = new Map<string, Raising>();
  for (const finding of findings) {
    const original = originals.get(finding.subjectId);
    if (!original) continue;
    const key = finding.kind + original.subjectId;
    const count = finding.count && finding.count + (gathered.get(key)?.count ?? 0);
    gathered.set(key, {
      ...finding,
      ...original,
      aspect: OF_COPIES,
      count,
      episode: finding.episode && "lasting",
    });
  }
  return [...findings.filter(({ subjectId }) => !isCopyId(subjectId)), ...gathered.values()];
}
