import { endAlert, raiseAlert } from "@/lib/base/alerting/raise-alert";
import { SECOND } from "@/lib/base/clock";
import type { SqlRunner } from "@/lib/base/db/sql";
import type { Follower } from "@/lib/log/follow/follower";
import { objectAt, objectsAt, timeAt, type Loose } from "@/lib/log/messages/loose";
import { readBodies } from "@/lib/log/store/read";
import type { StoredEvent } from "@/lib/log/store/stored-event";
import { quoteLongNumbers } from "@/lib/whatsapp/json/long-numbers";
import { STANDING_READERS } from "@/lib/whatsapp/standing";
import { noteSends } from "./failing-sends";

const KINDS = {
  account: "account_restricted",
  number: "number_quality",
  template: "template_problem",
} as const;

function parse(json: string): Loose {
  return objectAt(JSON.parse(quoteLongNumbers(json))) ?? {};
}

/** The time of each value in a POST, by its JSON. Meta puts that on the entry, which an event's `data` leaves out. */
function timesIn(body: Uint8Array): Map<string, number | null> {
  const entries = objectsAt(parse(new TextDecoder().decode(body)), "entry");
  return new Map(
    entries.flatMap((entry) =>
      objectsAt(entry, "changes").map(({ value }) => [JSON.stringify(value), timeAt(entry, "time")] as const),
    ),
  );
}

async function noteStandings(db: SqlRunner, workspaceId: string, events: StoredEvent[]): Promise<void> {
  const news = events.flatMap((event) => {
    const read = STANDING_READERS.get(event.type);
    if (!read) return [];
    const value = parse(event.data ?? "{}");
    const standing = read(value, event.wabaId);
    return standing ? [{ event, value, standing }] : [];
  });
  const bodies = await readBodies(
    db,
    workspaceId,
    news.map(({ event }) => event.bodySeq),
  );
  const times = new Map([...bodies].map(([seq, body]) => [seq, timesIn(body)]));

  for (const { event, value, standing } of news) {
    const { name, begins, ends = [], detail, until = 0 } = standing;
    const asOf = new Date(times.get(event.bodySeq)?.get(JSON.stringify(value)) ?? event.receivedAt);
    const about = { workspaceId, kind: KINDS[standing.of], subjectId: standing.id, asOf };
    for (const aspect of ends) await endAlert(db, { ...about, aspect });
    if (!begins) continue;
    const endsAt = new Date(until * SECOND);
    await raiseAlert(db, {
      ...about,
      aspect: begins,
      name,
      detail: detail || null,
      eventId: event.id,
      until: endsAt > event.receivedAt ? endsAt.toISOString() : undefined,
      // Each violation is news. Meta saying again that a number is flagged is not.
      episode: begins === "violation" ? undefined : `${begins} ${detail ?? ""}`,
    });
  }
}

/** Opens and resolves the alerts that Meta's own events cause. */
export const alertsFollower: Follower = {
  name: "alerts",
  wants: async () => [...STANDING_READERS.keys()],
  async apply(services, db, { workspaceId, events, stretch }) {
    const real = events.filter(({ isTest }) => !isTest);
    await noteStandings(db, workspaceId, real);
    await noteSends(services, db, workspaceId, stretch);
    return undefined;
  },
};
