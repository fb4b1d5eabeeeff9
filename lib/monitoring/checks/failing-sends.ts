import { crc32 } from "node:zlib";
import { endAlert, raiseAlert } from "@/lib/base/alerting/raise-alert";
import type { SqlRunner } from "@/lib/base/db/sql";
import { groupBy } from "@/lib/base/group-by";
import type { Services } from "@/lib/base/process/services";
import { objectAt, objectsAt } from "@/lib/log/messages/loose";
import { eventsAt, statusesIn, type StatusOutline, type Stretch } from "@/lib/log/store/read";
import type { StoredEvent } from "@/lib/log/store/stored-event";

const FEWEST_MESSAGES = 50;
const FAILING_SHARE = 1 / 5;
/** Enough to know the share well, and it keeps the cost of a batch the same however busy the number is. */
const MOST_MESSAGES = 1000;

/** A message has several statuses, so it is counted by a checksum of its id. `code` is null unless it failed. */
type Send = [checksum: number, lastHeardAt: number, code: number | null];

interface News {
  statuses: StatusOutline[];
  /** Of those that failed, by `seq`. */
  codes: Map<number, number | null>;
}

/** 0 for a failure that names no error. */
function failureCodeOf({ data }: StoredEvent): number | null {
  const status = objectAt(JSON.parse(data ?? "{}"), "status");
  if (status?.status !== "failed" || (status.type ?? "message") !== "message") return null;
  const code = Number(objectsAt(status, "errors")[0]?.code);
  return Number.isSafeInteger(code) ? code : 0;
}

/** Oldest first. */
function withStatuses(known: Send[], { statuses, codes }: News, since: number): Send[] {
  const sends = new Map(known.filter(([, at]) => at >= since).map((send) => [send[0], send]));
  for (const { seq, wamid, createdAt } of statuses) {
    const checksum = crc32(wamid);
    const code = codes.get(seq) ?? sends.get(checksum)?.[2] ?? null;
    sends.delete(checksum);
    sends.set(checksum, [checksum, createdAt, code]);
  }
  return [...sends.values()].slice(-MOST_MESSAGES);
}

function commonest(codes: number[]): number {
  const counts = new Map<number, number>();
  for (const code of codes) counts.set(code, (counts.get(code) ?? 0) + 1);
  return [...counts].sort(([, left], [, right]) => right - left)[0]?.[0] ?? 0;
}

async function noteNumber(
  { clock, config }: Services,
  db: SqlRunner,
  { workspaceId, subjectId }: { workspaceId: string; subjectId: string },
  news: News,
): Promise<void> {
  const now = clock.now();
  const [known] = await db.$queryRaw<{ sends: Send[] }[]>`
    SELECT sends FROM recent_sends WHERE workspace_id = ${workspaceId}::uuid AND phone_number_id = ${subjectId}`;
  const sends = withStatuses(known?.sends ?? [], news, now.getTime() - config.alertWindowMs);
  await db.$queryRaw`
    INSERT INTO recent_sends (workspace_id, phone_number_id, sends, updated_at)
    VALUES (${workspaceId}::uuid, ${subjectId}, ${JSON.stringify(sends)}::json, ${now})
    ON CONFLICT (workspace_id, phone_number_id) DO UPDATE SET sends = excluded.sends, updated_at = excluded.updated_at`;
  if (sends.length < FEWEST_MESSAGES) return;

  const about = { kind: "sends_failing", workspaceId, subjectId } as const;
  const failed = sends.filter(([, , code]) => code !== null);
  if (failed.length <= sends.length * FAILING_SHARE) return endAlert(db, about);
  const [connection] = await db.$queryRaw<{ number: string | null }[]>`
    SELECT display_phone_number AS number FROM connections
    WHERE workspace_id = ${workspaceId}::uuid AND phone_number_id = ${subjectId}`;
  await raiseAlert(db, {
    ...about,
    number: connection?.number ?? subjectId,
    failed: failed.length,
    total: sends.length,
    code: commonest(failed.map(([, , code]) => code ?? 0)),
    until: new Date(Math.max(...failed.map(([, at]) => at)) + config.alertWindowMs).toISOString(),
    episode: "failing",
  });
}

/** Judges each number that has a status in this stretch of the log by its latest messages within the window. */
export async function noteSends(
  services: Services,
  db: SqlRunner,
  workspaceId: string,
  stretch: Stretch,
): Promise<void> {
  const since = services.clock.now().getTime() - services.config.alertWindowMs;
  const recent = (await statusesIn(db, workspaceId, stretch)).filter(({ createdAt }) => createdAt >= since);
  const doubtful = recent.filter(({ mayHaveFailed }) => mayHaveFailed).map(({ seq }) => seq);
  const events = doubtful.length > 0 ? await eventsAt(db, workspaceId, doubtful) : [];
  const codes = new Map(events.map((event) => [event.seq, failureCodeOf(event)]));
  for (const [subjectId, statuses] of groupBy(recent, ({ phoneNumberId }) => phoneNumberId))
    await noteNumber(services, db, { workspaceId, subjectId }, { statuses, codes });
}
