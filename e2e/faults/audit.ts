import { unpackKey } from "@/lib/log/store/packing";
import type { Scene } from "./faults";
import { receiversStalledDuring } from "./own-stalls";
import type { Sender } from "./sender";

export interface EndpointIds {
  steady: string;
  moody: string;
}

const countOf = async ({ stack }: Scene, statement: string) =>
  Number((await stack.query(statement))[0].count);

/** What Postern still has to do, by its own account. */
export async function unfinishedWork(scene: Scene) {
  const testMails = scene.stack.smtp.mails.filter(({ subject }) => /test/i.test(subject));
  return {
    "events that the inbox has not reached": await countOf(
      scene,
      `SELECT sum(last_seq - coalesce(seq, 0)) AS count FROM log_heads h
        LEFT JOIN cursors c ON c.workspace_id = h.workspace_id AND follower = 'inbox'`,
    ),
    "deliveries still waiting": await countOf(scene, "SELECT count(*) FROM backlog"),
    "emails not sent": Math.max(0, scene.mailsAccepted - testMails.length),
  };
}

/** For a run that is stuck: whether it waits for a time, a circuit or a lock, or is only behind. */
export async function showWhatWaits({ stack }: Scene) {
  console.table(
    await stack.query(`
      SELECT url, ordering, next_probe_at, count(*) AS rows, count(lease_id) AS leased, min(due_at) AS first_due, max(due_at) AS last_due
      FROM endpoints JOIN backlog ON endpoint_id = id GROUP BY id ORDER BY url`),
  );
  console.table(
    await stack.query(`
      SELECT state, wait_event, round(extract(epoch FROM now() - xact_start), 1) AS seconds, left(regexp_replace(query, '\\s+', ' ', 'g'), 100) AS query
      FROM pg_stat_activity WHERE xact_start IS NOT NULL`),
  );
}

/** Compares the sender's ledger, the database and the receivers' ledgers. Every count must be zero. */
export async function audit(scene: Scene, { acknowledged, firstSentAt }: Sender, ids: EndpointIds) {
  const { stack, steady, moody, ordered, gracefulStops } = scene;
  const events = await stack.query(`
    SELECT id, seq::int, type, dedupe_key AS "dedupeKey", wamid, row_number() OVER (PARTITION BY workspace_id ORDER BY seq)::int AS place FROM events`);
  for (const event of events) event.key = unpackKey(event);
  const fromMeta = events.filter(({ type }) => type.startsWith("message."));
  const stored = new Set(fromMeta.map(({ key }) => key));
  const missing = (wanted: any[], { accepted }: Scene["steady"]) =>
    wanted.filter(({ key, id, seq }) => accepted.get(key)?.id !== id || accepted.get(key)?.seq !== seq)
      .length;
  async function failedAttemptsOf(endpointId: string) {
    const attempts = await stack.query(`
      SELECT error, started_at, duration_ms FROM attempts JOIN deliveries ON id = delivery_id
      WHERE endpoint_id IN (SELECT id FROM endpoints WHERE '${endpointId}' IN (id, original_id)) AND http_status IS DISTINCT FROM 200 ORDER BY started_at`);
    return attempts.filter(
      ({ started_at, duration_ms }) => !receiversStalledDuring(+started_at, +started_at + duration_ms),
    );
  }
  const unfair = await failedAttemptsOf(ids.steady);
  if (unfair.length > 0) console.table(unfair.slice(0, 10));
  const unsuccessful = await stack.query(`
    SELECT event_seq, status, cancel_reason, attempt_count, created_at, finished_at FROM deliveries WHERE status <> 'succeeded'`);
  if (unsuccessful.length > 0) console.table(unsuccessful.slice(0, 10));
  const wamids = new Set([...stored].map((key) => key.split(":")[1]));

  return {
    "acknowledged facts that are not stored": [...acknowledged].filter((key) => !stored.has(key)).length,
    "events erased": await countOf(scene, "SELECT count(*) FROM events WHERE data IS NULL"),
    "facts never acknowledged": firstSentAt.size - acknowledged.size,
    "facts stored twice": fromMeta.length - stored.size,
    "events that nobody sent": [...stored].filter((key) => !firstSentAt.has(key)).length,
    "events after a gap in seq": events.filter(({ seq, place }) => seq !== place).length,
    "events in another client's log": await countOf(
      scene,
      `SELECT count(*) FROM events e LEFT JOIN client_accounts a USING (waba_id) JOIN workspaces w ON w.id = e.workspace_id
        WHERE e.type LIKE 'message.%' AND a.workspace_id IS DISTINCT FROM CASE WHEN w.parent_id IS NOT NULL THEN w.id END`,
    ),
    "events missing at a receiver":
      missing(events, steady) +
      missing(events, ordered) +
      missing(
        fromMeta.filter(({ type }) => type === "message.inbound"),
        moody,
      ),
    // After a stall, the receiver reads requests that were given up and those that followed them in any order.
    "lines that went backwards": ordered.wentBackwardsAt.filter(
      (time) => !receiversStalledDuring(time - 1000, time),
    ).length,
    "deliveries that did not succeed": unsuccessful.length,
    "attempts used up by Postern's own faults":
      unfair.length + Math.max(0, (await failedAttemptsOf(ids.moody)).length - moody.refusals),
    "repeats caused by a graceful restart": [...steady.accepted.values()].filter(
      ({ times: [first, second] }) =>
        second && gracefulStops.some(({ from, to }) => first! >= from && first! <= to),
    ).length,
    "messages missing from the inbox": Math.abs(
      wamids.size - (await countOf(scene, "SELECT count(*) FROM messages")),
    ),
    ...(await unfinishedWork(scene)),
    ...Object.fromEntries(
      [...steady.complaints, ...moody.complaints, ...ordered.complaints].map((complaint) => [complaint, 1]),
    ),
  };
}
