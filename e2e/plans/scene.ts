import { administer } from "@/e2e/support/database";
import { startHarness } from "@/e2e/support/harness";
import { openInbox } from "@/e2e/support/inbox";
import { textMessage } from "@/e2e/support/meta-bodies";
import { startReceiver } from "@/e2e/support/receiver";
import { after, DAY } from "@/lib/base/clock";
import { idBoundAt } from "@/lib/base/ids";
import { explainEverything } from "./cost";

const TABLES = [
  "events",
  "bodies",
  "deliveries",
  "backlog",
  "attempts",
  "messages",
  "usage_marks",
  "dead_letters",
  "hidden_events",
  "repeats",
];

/**
 * A workspace with `size` events that are a day old, and these endpoints:
 *
 * - `flooded` has them all waiting: half untried, a quarter tried and due, and a quarter due in an hour.
 * - `served` has had them all, and answered 204.
 * - `quiet` has only the last eight waiting.
 * - `bundled` has them all waiting in bundles of four.
 * - `ordered` has them all waiting: the first 40 at the fronts of their lines, the next 40 behind those and not yet
 *   parked, and the rest parked, each fourth as a person's.
 *
 * The tables' statistics are from before, when they were all but empty, as they are when a flood begins.
 */
export async function buildScene(size: number) {
  const harness = await startHarness();
  const { services, clock } = harness;
  const run = (statement: string) => administer(statement, services.config.databaseUrl);
  await explainEverything(services.config.databaseUrl);
  await run(TABLES.map((table) => `ALTER TABLE ${table} SET (autovacuum_enabled = off)`).join(";"));
  const inbox = await openInbox(harness);
  const receiver = await startReceiver();
  harness.onStop(() => receiver.stop());
  const add = async () => ({
    workspaceId: inbox.id,
    endpointId: (await inbox.api("POST", "/v1/webhooks", { url: receiver.url })).body.id,
    leaseId: 7,
  });
  await inbox.post(textMessage());
  const [flooded, served, quiet, ordered] = [await add(), await add(), await add(), await add()];
  const bundled = await add();
  await run("VACUUM ANALYZE");

  const madeAt = clock.now();
  const at = `'${madeAt.toISOString()}'::timestamptz`;
  const idOf = (mark: string) => `'${idBoundAt("dlv", madeAt)}' || lpad(n::text, 15, '0') || '${mark}'`;
  const each = `FROM generate_series(2, ${size}) n`;
  const deliveries = ({ endpointId }, mark: string, rest: string, where = "TRUE") => `
    INSERT INTO deliveries (workspace_id, endpoint_id, event_seq, created_at, id, event_type, status, attempt_count, last_http_status, finished_at)
    SELECT '${inbox.id}', '${endpointId}', n, ${at}, ${idOf(mark)}, type, ${rest} ${each}, (SELECT type FROM events WHERE seq = 1) first WHERE ${where};`;
  await run(`
    INSERT INTO bodies (workspace_id, seq, bytes) SELECT workspace_id, n, '{}' ${each}, events;
    INSERT INTO events (workspace_id, seq, created_at, received_at, body_seq, dedupe_hash, id, type, phone_number_id, wamid, wa_id, dedupe_key, data)
    SELECT workspace_id, n, ${at}, ${at}, n, md5(n::text)::uuid,
      '${idBoundAt("evt", after(madeAt, DAY)).slice(0, -5)}' || lpad(n::text, 5, '0') || repeat('0', 16), type, phone_number_id, 'w' || n, (n % 50)::text, 'k' || n, data ${each}, events;
    UPDATE log_heads SET last_seq = ${size};
    INSERT INTO cursors (workspace_id, follower, seq) VALUES ('${inbox.id}', 'inbox', ${size});
    INSERT INTO messages (id, workspace_id, first_seq, certainty, has_failed) SELECT md5(n::text)::uuid, '${inbox.id}', n, 3, FALSE ${each};
    INSERT INTO usage_marks (message_id, bucket_id, workspace_id, seq) SELECT md5(n::text)::uuid, md5(n::text)::uuid, '${inbox.id}', n ${each};
    ${deliveries(flooded, "A", `(CASE WHEN n % 4 < 2 THEN 'pending' ELSE 'failed' END)::delivery_status, greatest(n % 4 - 1, 0), NULL, NULL`)}
    ${deliveries(served, "B", `'succeeded', 1, 204, ${at}`)}
    ${deliveries(quiet, "C", "'pending', 0, NULL, NULL", `n > ${size - 8}`)}
    INSERT INTO backlog (endpoint_id, delivery_id, event_seq, attempt_count, horizon_from, due_at)
    SELECT endpoint_id, id, event_seq, attempt_count, ${at}, ${at} + CASE attempt_count WHEN 1 THEN interval '25 hours' ELSE event_seq * interval '1 millisecond' END
    FROM deliveries WHERE finished_at IS NULL ORDER BY id;
    ${deliveries(ordered, "D", "'pending', 0, NULL, NULL")}
    UPDATE endpoints SET ordering = 'conversation' WHERE id = '${ordered.endpointId}';
    INSERT INTO backlog (endpoint_id, delivery_id, event_seq, line, priority, horizon_from, due_at)
    SELECT '${ordered.endpointId}', ${idOf("D")}, n, n % 40, (n % 4 <> 0 OR n < 42)::int, CASE WHEN n < 82 THEN ${at} END,
      CASE WHEN n < 82 THEN ${at} + n * interval '1 millisecond' END ${each};
    INSERT INTO backlog (workspace_id, endpoint_id, delivery_id, event_seq, event_type, members, horizon_from, due_at)
    SELECT '${inbox.id}', '${bundled.endpointId}', '${idBoundAt("dlv", madeAt)}' || '1' || lpad(n::text, 14, '0') || '0', n, 'message.inbound', '0123',
      ${at}, ${at} + n * interval '1 millisecond' FROM generate_series(2, ${size - 3}, 4) n;
    INSERT INTO stat_tallies (workspace_id, endpoint_id, at, amount, measure)
    SELECT '${inbox.id}', endpoint_id, ${at}, sum(coalesce(length(members), 1)), 'live:waiting' FROM backlog GROUP BY endpoint_id;
    INSERT INTO dead_letters (workspace_id, endpoint_id, event_seq) SELECT '${inbox.id}', '${served.endpointId}', n ${each}`);
  clock.advance(DAY);
  return { ...inbox, harness, services, clock, size, flooded, served, quiet, ordered, bundled, run };
}

export type Scene = Awaited<ReturnType<typeof buildScene>>;
