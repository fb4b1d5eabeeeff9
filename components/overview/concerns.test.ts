import { expect, test } from "vitest";
import { findConcerns, healthOf } from "./concerns";

const NOW = Date.parse("2026-12-01T12:00:00Z");

function judge({
  workers = 1,
  mail = {},
  source = {},
  endpoint = {},
  health = {},
  hasSource = true,
  alerts = [] as object[],
} = {}) {
  const situation: any = {
    status: {
      workers: { alive: workers },
      mail: { transport: "smtp", error: null, ...mail },
      clock: { leap: null, log_ahead_until: null },
      events_stored: 5,
      first_run: { event_received: true },
      endpoints: [{ endpoint_id: "e", dead: 0, replays_waiting: 0, last_failure: null, ...health }],
    },
    sources: [
      {
        id: "s",
        name: "Shop",
        signature_failures_in_a_row: 0,
        last_event_at: "2026-12-01T10:00:00Z",
        ...source,
      },
    ].filter(() => hasSource),
    endpoints: [
      { id: "e", description: "CRM", status: "active", circuit: "closed", backlog: { size: 0 }, ...endpoint },
    ],
    connections: [],
    tasks: [],
    alerts: alerts.map((alert) => ({ url: "https://postern.test/", ...alert })),
  };
  const concerns = findConcerns(situation, NOW);
  return { ...healthOf(situation, concerns), titles: concerns.map(({ title }) => title) };
}

test("what may lose events comes first, and the sentence never then says that all is stored", () => {
  const trouble = {
    workers: 0,
    endpoint: { circuit: "open" },
    health: { dead: 2 },
    mail: { transport: "files" },
  };
  expect(judge({ ...trouble, source: { signature_failures_in_a_row: 3 } })).toEqual({
    tone: "danger",
    sentence: "Incoming events are being refused, and may be lost.",
    titles: [
      "Shop is refusing POSTs for a bad signature",
      "No worker is running",
      "CRM is failing",
      "2 deliveries to CRM are dead",
      "Mail is not set up",
    ],
  });
  expect(judge(trouble).sentence).toBe("Nothing is being delivered, but every event is stored.");
});

test.each([
  [{ source: { silence_alert_minutes: 60 } }, "Shop has been silent for 2 h"],
  [{ endpoint: { backlog: { size: 9, age_seconds: 600 } } }, "CRM has 9 deliveries waiting"],
  [{ endpoint: { status: "pending_verification" } }, "CRM is not verified"],
  [{ endpoint: { consecutive_failures: 3 } }, "CRM failed its last 3 attempts"],
  [{ endpoint: { status: "disabled" }, health: { is_collecting: false } }, "CRM is not verified"],
  [{ health: { dead: 1, replays_waiting: 1 } }, "1 delivery to CRM is dead"],
  [{ mail: { error: "connect ECONNREFUSED" } }, "Alert emails are not getting through"],
])("%j is a warning", (trouble, title) => {
  expect(judge(trouble)).toMatchObject({ tone: "warning", titles: [title] });
});

test.each([
  [{ succeeded: true, at: "2026-12-01T11:30:00.000Z" }, "CRM answers again"],
  [{ succeeded: true, at: "2026-12-01T10:30:00.000Z" }, "CRM is failing"],
  [{ succeeded: false, at: "2026-12-01T11:30:00.000Z" }, "CRM is failing"],
])("after a failure at 11:00 and the ping %j, %s", (last_verification, title) => {
  const health = { last_failure: { at: "2026-12-01T11:00:00.000Z" } };
  expect(judge({ endpoint: { circuit: "open", last_verification }, health }).titles).toEqual([title]);
});

test("a workspace that has lost its source is not a new one", () => {
  expect(judge({ hasSource: false }).sentence).toBe("There is no source, so no new event can arrive.");
});

test("a long description does not swamp a title", () => {
  const { titles } = judge({ endpoint: { description: "📦".repeat(500), circuit: "open" } });
  expect(titles).toEqual([`${"📦".repeat(59)}… is failing`]);
});

test("a backlog that is merely busy is no concern", () => {
  expect(judge({ endpoint: { backlog: { size: 900, age_seconds: 2 } } })).toMatchObject({
    tone: "success",
    titles: [],
  });
});

test("open alerts lead, each is shown once, and the sentence is still about the worst", () => {
  const alerts = [
    { kind: "number_quality", severity: "warning", title: "Flagged" },
    { kind: "deliveries_dead", severity: "error", subject_id: "e", title: "1 delivery to CRM is dead" },
  ];
  expect(judge({ alerts, workers: 0, health: { dead: 2 } })).toMatchObject({
    sentence: "Nothing is being delivered, but every event is stored.",
    titles: ["2 deliveries to CRM are dead", "Flagged", "No worker is running"],
  });
  const ban = { kind: "account_restricted", severity: "critical", title: "Banned" };
  expect(judge({ alerts: [ban] })).toMatchObject({ tone: "danger", sentence: "Banned." });
});
