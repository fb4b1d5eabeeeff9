import { maySee, seenEndpoints } from "@/lib/access/clients/parents-endpoints";
import { parentOf } from "@/lib/access/clients/read-clients";
import type { Context } from "@/lib/access/context";
import { SECOND } from "@/lib/base/clock";
import { NOBODY } from "@/lib/base/counting/measures";
import type { Mail } from "@/lib/base/db/generated/client";
import { senderOf } from "@/lib/base/mail/hand-over";
import { hasReachedNobody, refusalsOf } from "@/lib/base/mail/outbox";
import { isoOrNull } from "@/lib/base/output";
import { metaCanReach } from "@/lib/ingest/sources/meta-can-reach";
import { getClockStatus } from "@/lib/monitoring/clock/clock-status";
import { readTotals, type Totals } from "@/lib/monitoring/stats/read-totals";
import { workerPresence } from "./heartbeat";
import { alertRecipients } from "./record-alert";
import type { EndpointHealth, Status } from "./schemas";

/** What was refused of an address that has since left the list is no longer a trouble. */
function troubleOf(
  mail: Mail | null | undefined,
  recipients: string[],
): Pick<Status["mail"], "error" | "refused"> {
  if (!mail) return { error: null, refused: [] };
  const refusals = Object.entries(refusalsOf(mail)).map(([address, reason]) => ({ address, reason }));
  const refused = refusals.filter(({ address }) => recipients.includes(address));
  const isMended = refusals.length > 0 && refused.length === 0;
  const isLost = mail.state === "failed" || hasReachedNobody(mail);
  return { error: isLost && !isMended ? mail.lastError : null, refused };
}

/** Only the workspace's own mail is looked at, since an error can name its recipients. */
async function mailStatus({ db, config, workspaceId }: Context): Promise<Status["mail"]> {
  const latestTried = await db.alert.findFirst({
    where: { workspaceId, mailedParent: false, mail: { attemptCount: { gt: 0 } } },
    orderBy: { id: "desc" },
    select: { mail: true },
  });
  const workspace = await db.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
  const recipients = await alertRecipients(db, workspaceId);
  return {
    transport: config.smtpUrl ? "smtp" : "files",
    from: senderOf(config),
    recipients,
    to_parent: recipients.length === 0 && workspace.parentId !== null,
    window_seconds: config.alertWindowMs / SECOND,
    waiting: await db.mail.count({ where: { state: "waiting", alerts: { some: { workspaceId } } } }),
    ...troubleOf(latestTried?.mail, recipients),
  };
}

function healthOf(
  endpoint: { id: string; collectsFromSeq: bigint | null },
  totals: Totals | undefined,
): EndpointHealth {
  return {
    endpoint_id: endpoint.id,
    is_collecting: endpoint.collectsFromSeq !== null,
    dead: totals?.counts.unresolved ?? 0,
    replays_waiting: totals?.counts["replay:waiting"] ?? 0,
    last_failure: totals?.lastFailure ?? null,
  };
}

export async function getStatus(context: Context): Promise<Status> {
  const { db, config, workspaceId } = context;
  const [workers, mail, clock, totals, { _count: sources }, endpoints] = await Promise.all([
    workerPresence(db),
    mailStatus(context),
    getClockStatus(context),
    readTotals(db, [workspaceId]),
    db.source.aggregate({
      where: { workspaceId: (await parentOf(db, workspaceId)) ?? workspaceId },
      _count: { id: true, lastHandshakeAt: true, lastEventAt: true },
    }),
    db.endpoint.findMany({
      where: { workspaceId, ...seenEndpoints(context) },
      select: { id: true, collectsFromSeq: true },
      orderBy: { createdAt: "desc" },
    }),
  ]);
  const totalsById = new Map(totals.map((total) => [total.endpointId, total]));
  const eventsStored = totalsById.get(NOBODY)?.counts.received ?? 0;
  return {
    workers: { alive: workers.alive, last_seen_at: isoOrNull(workers.lastSeenAt) },
    mail,
    public_url: { url: config.publicUrl, reachable_by_meta: metaCanReach(config.publicUrl) },
    clock,
    events_stored: eventsStored,
    first_run: {
      source_added: sources.id > 0,
      handshake_seen: sources.lastHandshakeAt > 0,
      event_received: context.side ? eventsStored > 0 : sources.lastEventAt > 0,
      endpoint_verified: endpoints.some(({ collectsFromSeq }) => collectsFromSeq !== null),
      delivery_succeeded: totals.some(
        ({ endpointId, counts }) =>
          maySee(context, endpointId) && (counts["live:succeeded"] || counts["replay:succeeded"]),
      ),
    },
    endpoints: endpoints.map((endpoint) => healthOf(endpoint, totalsById.get(endpoint.id))),
  };
}
