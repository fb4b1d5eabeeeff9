import type { SqlRunner } from "@/lib/base/db/sql";

/** `subjectId` is the endpoint, source, connection, task or follower. No fact may be a secret or a message's content. */
export type Finding = { subjectId: string } & (
  | { kind: "deliveries_dead" }
  | { kind: "deliveries_expired" }
  | { kind: "circuit_open"; openedAt: string }
  | { kind: "circuit_closed" }
  | { kind: "signatures_failing"; sourceName: string; failures: number }
  | { kind: "source_silent"; sourceName: string; since: string; allowedMinutes: number }
  | { kind: "events_left_out" }
  | { kind: "task_failing"; title: string }
  | { kind: "no_worker"; since: string | null }
  | { kind: "clock_leapt"; from: string; to: string }
  | { kind: "clock_behind"; logTime: string }
  | { kind: "automation"; name: string }
  /** Only the origins of the URLs are kept. */
  | { kind: "route_drifted"; number: string; expectedUrl: string; actualUrl: string | null }
);

export type Raising = Finding & {
  workspaceId: string;
  /** Counts add up until they are told. */
  count?: number;
  /** Names one stretch of a lasting condition. Raising the same episode again does nothing. */
  episode?: string;
};

/** A path or query can hold a token. */
export function originOf(url: string): string {
  return URL.parse(url)?.origin ?? "an address that is not a URL";
}

function withoutSecrets(finding: Finding): Finding {
  if (finding.kind !== "route_drifted") return finding;
  const { expectedUrl, actualUrl } = finding;
  return { ...finding, expectedUrl: originOf(expectedUrl), actualUrl: actualUrl && originOf(actualUrl) };
}

/**
 * Call it in the transaction that finds the trouble. The first about a subject is told at once, and later ones
 * of its kind as one digest per window: see `tellAlerts`.
 */
export async function raiseAlert(
  db: SqlRunner,
  { workspaceId, count = 1, episode, ...finding }: Raising,
): Promise<void> {
  await db.$queryRaw`
    INSERT INTO alert_topics AS topic (workspace_id, kind, subject_id, untold, facts, episode, quiet_until)
    VALUES (${workspaceId}::uuid, ${finding.kind}, ${finding.subjectId}, ${count},
      ${JSON.stringify(withoutSecrets(finding))}::json, ${episode ?? null}, 'epoch')
    ON CONFLICT (workspace_id, kind, subject_id) DO UPDATE
    SET untold = topic.untold + excluded.untold, facts = excluded.facts, episode = excluded.episode
    WHERE excluded.episode IS NULL OR excluded.episode IS DISTINCT FROM topic.episode`;
}
