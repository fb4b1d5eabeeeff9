import { expect, test } from "vitest";
import { findConcerns, healthOf } from "./concerns";

const NOW = Date.parse("2026-12-01T12:00:00Z");

function judge({ workers = 1, mail = {}, source = {}, endpoint = {}, health = {} } = {}) {
  const situation: any = {
    status: {
      workers: { alive: workers },
      mail: { transport: "smtp", error: null, ...mail },
      clock: { leap: null, log_ahead_until: null },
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
    ],
    endpoints: [
      { id: "e", description: "CRM", status: "active", circuit: "closed", backlog: { size: 0 }, ...endpoint },
    ],
    connections: [],
    tasks: [],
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
  [{ health: { dead: 1, replays_waiting: 1 } }, "1 delivery to CRM is dead"],
  [{ mail: { error: "connect ECONNREFUSED" } }, "Alert emails are not getting through"],
])("%j is a warning", (trouble, title) => {
  expect(judge(trouble)).toMatchObject({ tone: "warning", titles: [title] });
});

test("a backlog that is merely busy is no concern", () => {
  expect(judge({ endpoint: { backlog: { size: 900, age_seconds: 2 } } })).toMatchObject({
    tone: "success",
    titles: [],
  });
});
