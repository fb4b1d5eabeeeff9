// A receiver that loses nothing and does nothing twice: it verifies, stores, answers, and only then works.
//
//   RECEIVER_DATABASE_URL=postgresql://… WEBHOOK_SECRET=whsec_… node examples/receiver.mjs
//
// Create the endpoint with the same `secret`, so that its first ping can be verified too.
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { VerificationError, verify } from "postern/receiver";

const { RECEIVER_DATABASE_URL, WEBHOOK_SECRET, RECEIVER_PORT = "4000" } = process.env;
// An envelope holds its data and Meta's whole POST, of up to 4 MiB each.
const MAX_BODY_BYTES = 16 * 1024 * 1024;

if (!RECEIVER_DATABASE_URL || !WEBHOOK_SECRET) {
  console.error("Set RECEIVER_DATABASE_URL and WEBHOOK_SECRET.");
  process.exit(1);
}

const db = new pg.Pool({ connectionString: RECEIVER_DATABASE_URL }).on("error", console.error);
await db.query(`
  CREATE TABLE IF NOT EXISTS received_events (
    dedupe_key text PRIMARY KEY,
    body bytea NOT NULL,
    due_at timestamptz DEFAULT now() -- null once the work is done
  );
  CREATE INDEX IF NOT EXISTS received_events_due ON received_events (due_at) WHERE due_at IS NOT NULL`);

/**
 * Your own work goes here. It may be slow, and it runs again if it throws or the process dies.
 * @param {import("postern/receiver").PosternEvent} event
 */
async function work(event) {
  const text = event.type === "message.inbound" ? event.data.message.text?.body : undefined;
  console.log(JSON.stringify({ worked_on: event.dedupe_key, text }));
}

async function receive(request) {
  if (!(Number(request.headers["content-length"]) <= MAX_BODY_BYTES)) return [413];
  const body = Buffer.concat(await request.toArray());
  const event = verify(body, request.headers, WEBHOOK_SECRET);
  if (event.type === "webhook.verify") return [200, event.challenge];
  // A retry or a replay has the same key, and is dropped here.
  await db.query("INSERT INTO received_events (dedupe_key, body) VALUES ($1, $2) ON CONFLICT DO NOTHING", [
    event.dedupe_key,
    body,
  ]);
  return [200];
}

createServer(async (request, response) => {
  const [status, text] = await receive(request).catch((error) => {
    if (error instanceof VerificationError) return [401, error.message];
    console.error(error);
    // Anything but a 2xx makes Postern try again.
    return [500];
  });
  response.writeHead(status).end(text);
}).listen(Number(RECEIVER_PORT), "127.0.0.1", () => console.error(`Listening on port ${RECEIVER_PORT}.`));

async function workOnNext() {
  // Putting it off by a minute keeps other processes away, and brings it back if the work fails.
  const { rows } = await db.query(`
    UPDATE received_events SET due_at = now() + interval '1 minute'
    WHERE dedupe_key = (
      SELECT dedupe_key FROM received_events WHERE due_at <= now() ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED
    ) RETURNING dedupe_key, body`);
  if (rows.length === 0) return false;
  await work(JSON.parse(rows[0].body));
  await db.query("UPDATE received_events SET due_at = NULL WHERE dedupe_key = $1", [rows[0].dedupe_key]);
  return true;
}

for (;;) if (!(await workOnNext().catch(console.error))) await sleep(200);
