import { installRelease } from "@/e2e/compatibility/data/open-release";
import type { Recording } from "@/e2e/compatibility/data/recording";
import { releaseOf } from "@/e2e/compatibility/releases";
import { administer } from "@/e2e/support/database";
import { startTestPostgres } from "@/e2e/support/global-setup";
import { textMessage } from "@/e2e/support/meta-bodies";
import { milliseconds, report } from "../report";

const EVENTS = 1_000_000;

/** Copies one delivered status, with every row that the release wrote for it, until the log is that long. */
function growing(workspaceId: string): string {
  const each = `generate_series((SELECT last_seq + 1 FROM log_heads WHERE workspace_id = '${workspaceId}'), ${EVENTS}) n`;
  const idOf = (column: string): string => `left(${column}, 14) || lpad(n::text, 16, '0')`;
  return `
    CREATE TEMP TABLE model AS
      SELECT e.*, b.bytes, d.endpoint_id, d.id AS delivery_id FROM events e
      JOIN bodies b ON (b.workspace_id, b.seq) = (e.workspace_id, e.body_seq)
      JOIN deliveries d ON (d.workspace_id, d.event_seq) = (e.workspace_id, e.seq)
      WHERE e.workspace_id = '${workspaceId}' AND type = 'message.status' AND data IS NOT NULL AND status = 'succeeded'
      ORDER BY e.seq DESC LIMIT 1;
    INSERT INTO bodies (workspace_id, seq, bytes) SELECT workspace_id, n, bytes FROM ${each}, model;
    INSERT INTO events (workspace_id, seq, created_at, received_at, body_seq, dedupe_hash, id, type, source_id, phone_number_id,
      waba_id, wamid, wa_id, dedupe_key, data)
    SELECT workspace_id, n, created_at, received_at, n, md5(n::text)::uuid, ${idOf("id")}, type, source_id, phone_number_id,
      waba_id, 'wamid.' || md5((n / 3)::text), (15550000000 + n % 1000)::text, dedupe_key, data FROM ${each}, model;
    INSERT INTO deliveries (workspace_id, endpoint_id, event_seq, created_at, finished_at, status, attempt_count, last_http_status, id, event_type)
    SELECT workspace_id, endpoint_id, n, created_at, created_at, 'succeeded', 1, 200, ${idOf("delivery_id")}, type FROM ${each}, model;
    INSERT INTO attempts (workspace_id, started_at, number, duration_ms, http_status, included_raw, delivery_id, url, request_headers, response_headers)
    SELECT workspace_id, started_at, 1, 1, 200, TRUE, ${idOf("delivery_id")}, url, request_headers, response_headers
    FROM ${each}, (SELECT * FROM attempts WHERE delivery_id = (SELECT delivery_id FROM model) LIMIT 1) attempt;
    INSERT INTO messages (id, workspace_id, first_seq, sent_at, certainty, has_failed, seqs)
    SELECT md5(n::text)::uuid, workspace_id, n, created_at, 3, FALSE, ARRAY[n] FROM ${each}, model WHERE n % 2 = 0;
    UPDATE log_heads SET last_seq = ${EVENTS} WHERE workspace_id = '${workspaceId}';
    UPDATE inbox_cursors SET seq = ${EVENTS} WHERE workspace_id = '${workspaceId}';
    ANALYZE`;
}

/** Meta gets no 200 while the migrations run, so this is how long an upgrade keeps it waiting. */
export async function upgrade(): Promise<void> {
  const release = releaseOf("0.1.0");
  const { workspaceIds, source, meta } = release.json<Recording>("recording");
  const stopPostgres = await startTestPostgres({});
  const installation = await installRelease(release, "dump");
  try {
    await administer(growing(String(workspaceIds[0])), installation.databaseUrl);
    const took = await milliseconds(async () => {
      await installation.start();
      const body = textMessage({ wabaId: meta.wabaId, phoneNumberId: meta.inboxNumberId });
      const status = await installation.ingest(source, body);
      if (status !== 200) throw new Error(`The first POST was answered ${status}.`);
    });
    report("From a start on 0.1.0's 1,000,000 events to the first 200", took / 1000, "s", {
      must: 30,
      aim: 5,
    });
  } finally {
    await installation.remove();
    await stopPostgres();
  }
}
