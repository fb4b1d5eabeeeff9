import { endMachineAlert, raiseMachineAlert, type Raising } from "@/lib/base/alerting/raise-alert";
import { after, MINUTE, SECOND } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import type { Endpoint } from "@/lib/base/db/generated/client";
import { sql } from "@/lib/base/db/sql";
import { timeOfId } from "@/lib/base/ids";
import type { Services } from "@/lib/base/process/services";
import { toEndpointTime } from "@/lib/delivery/backlog/endpoint-clock";
import { backlogAges, type BacklogAges } from "@/lib/delivery/backlog/measure";
import { formatOf } from "@/lib/delivery/formats/formats";
import { snapshotsReach } from "@/lib/delivery/snapshots/load-snapshots";

type Backlog = BacklogAges & Omit<Endpoint, "filter" | "transform">;

/** The endpoints that have unfinished deliveries. */
export async function readBacklogs({ hotSql }: Services, db: Transaction, now: Date): Promise<Backlog[]> {
  const ages = new Map((await backlogAges(hotSql, now)).map((age) => [age.endpointId, age]));
  if (ages.size === 0) return [];
  const endpoints = await db.endpoint.findMany({
    where: { id: { in: [...ages.keys()] } },
    omit: { filter: true, transform: true },
  });
  return endpoints.map((endpoint) => ({ ...endpoint, ...(ages.get(endpoint.id) as BacklogAges) }));
}

export function troubledBacklogs(backlogs: Backlog[], now: Date, windowStart: Date): Raising[] {
  return backlogs.flatMap((backlog): Raising[] => {
    const { workspaceId, status, stoppedAt, sendableFrom, backlogAlertMinutes: allowedMinutes } = backlog;
    const about = { workspaceId, subjectId: backlog.id, episode: "lasting" };
    if (status === "pending_verification") {
      const waitsFrom = Math.max(timeOfId(backlog.oldestId), stoppedAt?.getTime() ?? 0);
      return waitsFrom <= windowStart.getTime() ? [{ ...about, kind: "endpoint_unverified" }] : [];
    }
    if (status !== "active" || allowedMinutes === null || sendableFrom === null) return [];
    const isOld = after(sendableFrom, allowedMinutes * MINUTE) < toEndpointTime(backlog, now);
    return isOld ? [{ ...about, kind: "backlog_old", allowedMinutes }] : [];
  });
}

/** Longer than a killed worker's job takes to come free. */
const LEAST_PATIENCE_MS = 15 * SECOND;

/** An endpoint that is merely slow has overdue deliveries too, but it has made an attempt of late. */
async function stalledSince(db: Transaction, backlogs: Backlog[], since: Date): Promise<Date | null> {
  const suspects = backlogs
    .filter(
      ({ status, circuitOpenedAt, isBeingSent }) => status === "active" && !circuitOpenedAt && !isBeingSent,
    )
    .filter(({ firstDueAt, updatedAt, verifiedAt }) =>
      [firstDueAt, updatedAt, verifiedAt].every((time) => time !== null && time < since),
    )
    .map(({ id, workspaceId, firstDueAt, format }) => {
      return { id, workspaceId, firstDueAt, needsSnapshot: formatOf({ format }).needsSnapshot === true };
    });
  if (suspects.length === 0) return null;
  const workspaceId = sql`suspect."workspaceId"`;
  const [{ dueAt }] = await db.$queryRaw<[{ dueAt: Date | null }]>`
    SELECT min("firstDueAt") AS "dueAt" FROM json_to_recordset(${JSON.stringify(suspects)}::json)
      AS suspect(id uuid, "workspaceId" uuid, "firstDueAt" timestamptz, "needsSnapshot" boolean)
    WHERE NOT EXISTS (
        SELECT FROM stat_totals
        WHERE workspace_id = ${workspaceId} AND endpoint_id = suspect.id AND measure LIKE 'attempt:%' AND at >= ${since})
      -- Those that wait for the inbox are not the queue's fault.
      AND NOT ("needsSnapshot" AND ${snapshotsReach(workspaceId)} < (SELECT last_seq FROM log_heads WHERE workspace_id = ${workspaceId}))`;
  return dueAt;
}

/** After a start or an outage everything is overdue, so the workers must have been alive for a while. */
export async function checkQueue(
  { clock, config }: Services,
  db: Transaction,
  backlogs: Backlog[],
  workersAliveForMs: number,
): Promise<void> {
  const patienceMs = Math.max(LEAST_PATIENCE_MS, Math.min(config.alertWindowMs, MINUTE));
  const since = await stalledSince(db, backlogs, after(clock.now(), -patienceMs));
  if (since === null) return endMachineAlert(db, "queue_stalled");
  if (workersAliveForMs < patienceMs) return;
  await raiseMachineAlert(db, {
    kind: "queue_stalled",
    subjectId: "",
    since: since.toISOString(),
    episode: "stalled",
  });
}
