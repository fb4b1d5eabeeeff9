import { expect, test } from "vitest";
import { sharedHarness } from "@/e2e/support/pipeline";
import { PLACES } from "./places";

const harness = sharedHarness();

/** Tables that hold nothing of what a business's customers wrote, and none of their ids. */
const IMPERSONAL_TABLES = [
  // The business's own people and set-up.
  ...[
    "workspaces",
    "users",
    "memberships",
    "logins",
    "invitations",
    "password_resets",
    "api_keys",
    "rate_limits",
  ],
  ...[
    "sources",
    "connections",
    "endpoints",
    "automations",
    "client_accounts",
    "client_files",
    "portal_links",
  ],
  // Postern's own ids, counts and words.
  ...[
    "audit_entries",
    "alerts",
    "alert_topics",
    "alert_channels",
    "channel_messages",
    "recent_sends",
    "mail",
    "outbox",
    "tasks",
    "replays",
    "relays",
    "deliveries",
    "backlog",
  ],
  ...[
    "cursors",
    "left_out_events",
    "hidden_events",
    "usage_days",
    "usage_buckets",
    "stat_deltas",
    "stat_buckets",
    "stat_tallies",
  ],
  ...["instance", "key_holders", "_prisma_migrations"],
];

/** In the tables that do: Postern's own ids and words, and the business's numbers and URLs. */
const IMPERSONAL_COLUMNS = {
  events: ["id", "type", "source_id", "traceparent"],
  attempts: ["delivery_id", "error", "url", "format"],
  idempotent_requests: ["id", "request_id", "sealed_fingerprint", "mentions"],
  contacts: ["id", "merged_ids"],
  contact_keys: ["contact_id"],
  conversations: ["id", "contact_id", "phone_number_id", "waba_id", "merged_ids"],
  messages: ["conversation_id"],
  automation_runs: [
    "id",
    "automation_id",
    "automation_name",
    "event_id",
    "event_type",
    "conversation_id",
    "status",
    "acted",
  ],
  media_files: ["phone_number_id", "problem"],
};

const namesIn = (byTable: Record<string, string[]>) =>
  Object.entries(byTable).flatMap(([table, columns]) => columns.map((column) => `${table}.${column}`));

test("every column that can hold text belongs to a place, or is known to hold nothing personal", async () => {
  const columns = await harness.services.db.$queryRaw<{ table: string; column: string }[]>`
    SELECT table_name::text AS table, column_name::text AS column
    FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
    WHERE table_schema = 'public' AND table_type = 'BASE TABLE' AND udt_name ~ '^_?(text|varchar|bpchar|bytea|jsonb?|tsvector|xml)$'`;
  const toAccountFor = columns
    .filter(({ table }) => !IMPERSONAL_TABLES.includes(table))
    .map(({ table, column }) => `${table}.${column}`);
  const accountedFor = [...PLACES.flatMap(({ holds }) => namesIn(holds)), ...namesIn(IMPERSONAL_COLUMNS)];
  expect(toAccountFor.sort(), "Add a new column to a place in places.ts, or to a list above.").toEqual(
    accountedFor.sort(),
  );
});
