import pg from "pg";
import { raiseAlert } from "@/lib/base/alerting/raise-alert";
import type { Transaction } from "@/lib/base/db/database";
import { isDatabaseOutage } from "@/lib/base/db/failures";
import { sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { toPage, type Page, type PageQuery } from "@/lib/base/pages";
import { markNews } from "@/lib/log/store/head";
import { labelsOf } from "@/lib/log/store/read";
import { isCursor, type CursorKey } from "./cursor";
import type { LeftOutEvent } from "./schemas";

/** SQLSTATE classes: a value, a constraint, and a limit such as the size of an index entry. */
const REFUSED_CONTENT = /^(22|23|54)...$/;

/** Whether the same events would fail the same way again: the follower's own code threw, or a value was refused. */
export function isFaultOfContent(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return REFUSED_CONTENT.test(error.code ?? "");
  return !isDatabaseOutage(error);
}

/** The message of an error can quote the event, so it is not kept. */
function describe(error: unknown): string {
  if (error instanceof pg.DatabaseError) return `PostgreSQL refused a value (${error.code})`;
  if (!(error instanceof Error)) return "Unknown error";
  const frames = error.stack?.slice(error.stack.indexOf(error.message) + error.message.length);
  const place = /^ {4}at (?:async )?([\w.]+) \(/m.exec(frames ?? "")?.[1];
  return place ? `${error.name} in ${place}` : error.name;
}

export interface Failure {
  seq: number;
  isQuiet: boolean;
  error: unknown;
  now: Date;
}

/** Records that the follower failed on an event, and alerts unless it had failed on that one before. */
export async function leaveOut(
  db: SqlRunner,
  key: CursorKey,
  { seq, isQuiet, error, now }: Failure,
): Promise<void> {
  const { workspaceId, follower } = key;
  const before = await db.$queryRaw<unknown[]>`
    UPDATE left_out_events SET error = ${describe(error)}, failed_at = ${now}, is_due = FALSE
    WHERE ${isCursor(key)} AND seq = ${seq} RETURNING seq`;
  if (before.length > 0) return;
  await db.$queryRaw`
    INSERT INTO left_out_events (workspace_id, follower, seq, error, failed_at, is_quiet)
    VALUES (${workspaceId}::uuid, ${follower}, ${seq}, ${describe(error)}, ${now}, ${isQuiet})`;
  await raiseAlert(db, { workspaceId, kind: "events_left_out", subjectId: follower });
}

/** Asks the follower to try all that it left out again. Gives how many that is. */
export async function retryLeftOut(db: Transaction, key: CursorKey): Promise<number> {
  const { count } = await db.leftOutEvent.updateMany({ where: key, data: { isDue: true } });
  await markNews(db, key.workspaceId);
  return count;
}

/** Oldest first. */
export async function listLeftOut(
  db: Transaction,
  key: CursorKey,
  { limit, cursor }: PageQuery,
): Promise<Page<LeftOutEvent>> {
  const rows = await db.$queryRaw<(Omit<LeftOutEvent, "failed_at"> & { failedAt: Date })[]>`
    SELECT e.id AS event_id, e.seq::float8, e.type, error, failed_at AS "failedAt", is_due AS is_waiting
    FROM left_out_events failed, LATERAL (SELECT * FROM ${labelsOf(key.workspaceId)} e WHERE seq = failed.seq LIMIT 1) e
    WHERE ${isCursor(key)} AND failed.seq > ${cursor ?? 0}::bigint ORDER BY failed.seq LIMIT ${limit + 1}`;
  const events = rows.map(({ failedAt, ...row }) => ({ ...row, failed_at: failedAt.toISOString() }));
  return toPage(events, limit, ({ seq }) => String(seq));
}

/** SQL for whether a follower has left anything out. */
export function hasLeftOut(workspaceId: Sql, follower: Sql): Sql {
  return sql`EXISTS (SELECT FROM left_out_events WHERE workspace_id = ${workspaceId} AND follower = ${follower})`;
}
