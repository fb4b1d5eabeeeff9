import { sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";

interface Subject {
  /** What it is about, such as an endpoint. Empty for the machine. */
  subjectId: string;
  /** Keeps apart troubles of one kind and subject that come and go on their own, such as a violation and a ban. */
  aspect?: string;
}

/** No fact may be a secret or a message's content. One with `until` is over at that time, unless it is raised again. */
export type Finding = Subject &
  (
    | { kind: "deliveries_dead" }
    | { kind: "deliveries_expired" }
    | { kind: "circuit_open"; openedAt: string }
    | { kind: "circuit_closed" }
    | { kind: "signatures_failing"; sourceName: string; failures: number }
    | { kind: "source_silent"; sourceName: string; since: string; allowedMinutes: number }
    | { kind: "events_left_out" }
    | { kind: "task_failing"; title: string }
    | { kind: "media_failing"; problem: string }
    | { kind: "no_worker"; since: string | null }
    | { kind: "clock_leapt"; from: string; to: string }
    | { kind: "clock_behind"; logTime: string }
    | { kind: "backlog_old"; allowedMinutes: number }
    | { kind: "endpoint_unverified" }
    | { kind: "queue_stalled"; since: string }
    | { kind: "disk_low"; freeBytes: number; totalBytes: number; fullInHours: number | null; until: string }
    | { kind: "channel_failing"; name: string; error: string }
    | { kind: "automation"; name: string }
    /** With no source, it is a client's own token, and the client is the subject. */
    | { kind: "token_expired"; sourceName: string | null }
    | { kind: "sends_failing"; number: string; failed: number; total: number; code: number; until: string }
    /** `detail` is Meta's own word for the cause or the extent. */
    | {
        kind: "account_restricted" | "number_quality" | "template_problem";
        aspect: string;
        name: string;
        detail: string | null;
        eventId: string;
        until?: string;
      }
    /** Only the origins of the URLs are kept. */
    | { kind: "route_drifted"; number: string; expectedUrl: string; actualUrl: string | null }
  );

export type Raised = Finding & {
  /** Counts add up until they are told. */
  count?: number;
  /** Names one stretch of a lasting condition. Raising the same episode again only brings its facts up to date. */
  episode?: string;
  /** For news that can arrive out of order: when it was true. Older news of the same thing then changes nothing. */
  asOf?: Date;
};

export type Raising = Raised & { workspaceId: string };

export type Ending = Subject & Pick<Raising, "workspaceId" | "kind" | "asOf">;

/** What `alert_topics` has as its `subject_id`. */
export function topicSubject({ subjectId, aspect }: Subject): string {
  return aspect ? `${subjectId}/${aspect}` : subjectId;
}

/** A path or query can hold a token. */
export function originOf(url: string): string {
  return URL.parse(url)?.origin ?? "an address that is not a URL";
}

function withoutSecrets(finding: Finding): Finding {
  if (finding.kind !== "route_drifted") return finding;
  const { expectedUrl, actualUrl } = finding;
  return { ...finding, expectedUrl: originOf(expectedUrl), actualUrl: actualUrl && originOf(actualUrl) };
}

const IS_NEWS = sql`(excluded.episode IS NULL OR excluded.episode IS DISTINCT FROM topic.episode OR NOT topic.is_open)`;
const IS_CURRENT = sql`(excluded.as_of < topic.as_of) IS NOT TRUE`;

async function raiseIn(
  db: SqlRunner,
  workspaces: Sql,
  { count = 1, episode, asOf, ...finding }: Raised,
): Promise<void> {
  await db.$queryRaw`
    INSERT INTO alert_topics AS topic
      (workspace_id, kind, subject_id, untold, facts, episode, as_of, quiet_until, is_open, has_turned)
    SELECT id, ${finding.kind}::text, ${topicSubject(finding)}::text, ${count}::int,
      ${JSON.stringify(withoutSecrets(finding))}::json, ${episode ?? null}::text, ${asOf ?? null}::timestamptz, 'epoch', TRUE, TRUE
    FROM (${workspaces}) chosen
    ON CONFLICT (workspace_id, kind, subject_id) DO UPDATE
    SET untold = topic.untold + CASE WHEN ${IS_NEWS} THEN excluded.untold ELSE 0 END, facts = excluded.facts,
      episode = excluded.episode, as_of = excluded.as_of, is_open = TRUE, has_turned = topic.has_turned OR NOT topic.is_open
    WHERE ${IS_CURRENT} AND (${IS_NEWS} OR excluded.facts::text <> topic.facts::text)`;
}

/**
 * Call it in the transaction that finds the trouble. The first about a subject is told at once, and later ones
 * of its kind as one digest per window: see `tellAlerts`. The alert is open until `endAlert` is called, or until
 * monitoring/checks finds its cause gone.
 */
export function raiseAlert(db: SqlRunner, { workspaceId, ...raised }: Raising): Promise<void> {
  return raiseIn(db, sql`SELECT ${workspaceId}::uuid AS id`, raised);
}

/** For trouble with the machine. Every workspace is told but the clients, who could do nothing about it. */
export function raiseMachineAlert(db: SqlRunner, raised: Raised): Promise<void> {
  return raiseIn(db, sql`SELECT id FROM workspaces WHERE parent_id IS NULL ORDER BY id`, raised);
}

/** Says that a cause is gone, whether or not it was raised. */
export async function endAlert(
  db: SqlRunner,
  { workspaceId, kind, asOf, ...subject }: Ending,
): Promise<void> {
  if (asOf === undefined) {
    await db.$queryRaw`
      UPDATE alert_topics SET is_open = FALSE, has_turned = TRUE
      WHERE workspace_id = ${workspaceId}::uuid AND kind = ${kind} AND subject_id = ${topicSubject(subject)} AND is_open`;
    return;
  }
  // The end can arrive before the trouble, so its time is kept.
  await db.$queryRaw`
    INSERT INTO alert_topics AS topic (workspace_id, kind, subject_id, untold, facts, as_of, quiet_until)
    VALUES (${workspaceId}::uuid, ${kind}, ${topicSubject(subject)}, 0, '{}', ${asOf}, 'epoch')
    ON CONFLICT (workspace_id, kind, subject_id) DO UPDATE
    SET as_of = excluded.as_of, is_open = FALSE, has_turned = topic.has_turned OR topic.is_open WHERE ${IS_CURRENT}`;
}

export async function endMachineAlert(db: SqlRunner, kind: Finding["kind"]): Promise<void> {
  await db.$queryRaw`UPDATE alert_topics SET is_open = FALSE, has_turned = TRUE WHERE kind = ${kind} AND is_open`;
}
