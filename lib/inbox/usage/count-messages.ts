import { hash } from "node:crypto";
import { Columns } from "@/lib/base/db/columns";
import type { SqlRunner } from "@/lib/base/db/sql";
import { readCampaigns } from "./campaigns";
import { identityOf, readOutcomes, type MessageRef } from "./marks";
import { joinOutcomes, stagesGained, type Outcome, type Stage } from "./outcome";

// Outbound messages are counted in buckets, one for each outcome that any has. A message is in exactly one, and
// moves to another as its statuses add to its outcome. A report adds up buckets, and never looks at a message.

/** What one event says about an outbound message. */
export interface News {
  message: MessageRef;
  outcome: Outcome;
}

export interface Counted {
  /** For each piece of news, the stages that it was the first to tell of. */
  gains: Stage[][];
  /** The bucket that each message is now in, by its id. The caller must store these as marks. */
  bucketIds: Map<string, string>;
}

interface Bucket extends Outcome {
  id: string;
  /** How many more it has. */
  messages: number;
}

const BUCKETS = new Columns<Bucket>({
  id: "uuid",
  messages: "int8",
  day: "int8",
  progress: "int8",
  hasFailed: "boolean",
  isBillable: "boolean",
  phoneNumberId: "text",
  template: "text",
  category: "text",
  country: "text",
  errorCode: "text",
  campaign: "text",
});

function writeBuckets(db: SqlRunner, workspaceId: string, buckets: Bucket[]): Promise<unknown> {
  return db.$queryRaw`
    INSERT INTO usage_buckets AS held (workspace_id, id, messages, day, progress, has_failed, is_billable,
      phone_number_id, template, category, country, error_code, campaign)
    SELECT ${workspaceId}::uuid, id, messages, date '1970-01-01' + day::int, progress, "hasFailed", "isBillable",
      "phoneNumberId", template, category, country, "errorCode", campaign
    FROM ${BUCKETS.of(buckets)} bucket
    ON CONFLICT (id) DO UPDATE SET messages = held.messages + excluded.messages`;
}

/** Stored ids are made from this, so the order must never change. */
function keyOf(outcome: Outcome): string {
  const { day, progress, hasFailed, isBillable, phoneNumberId, template, category, country } = outcome;
  const labels = [phoneNumberId, template, category, country, outcome.errorCode, outcome.campaign];
  return JSON.stringify([day, progress, hasFailed, isBillable, ...labels]);
}

/** Gives the messages whose campaign is one too many for its day to the other campaigns. */
async function limitCampaigns<Identity>(
  db: SqlRunner,
  workspaceId: string,
  before: Map<Identity, Outcome>,
  after: Map<Identity, Outcome>,
): Promise<void> {
  const arrivals = [...after].flatMap(([identity, outcome]) => {
    const { day, campaign } = outcome;
    const held = before.get(identity);
    const isNew = campaign !== null && (campaign !== held?.campaign || day !== held.day);
    return isNew ? { identity, outcome, day, campaign } : [];
  });
  const nameOn = await readCampaigns(db, workspaceId, [...new Set(arrivals.map(({ day }) => day))]);
  for (const { identity, outcome, day, campaign } of arrivals)
    after.set(identity, { ...outcome, campaign: nameOn(day, campaign) });
}

/** Adds the news to the figures. What they have heard before changes nothing. The caller holds the inbox's cursor. */
export async function countMessages(db: SqlRunner, workspaceId: string, news: News[]): Promise<Counted> {
  if (news.length === 0) return { gains: [], bucketIds: new Map() };
  const messages = [...new Map(news.map(({ message }) => [message.id, message])).values()];
  const before = await readOutcomes(db, workspaceId, messages);
  const after = new Map(before);
  const gains = news.map(({ message, outcome }) => {
    const held = after.get(identityOf(message));
    const joined = joinOutcomes(held, outcome);
    after.set(identityOf(message), joined);
    return stagesGained(held, joined);
  });
  await limitCampaigns(db, workspaceId, before, after);

  const buckets = new Map<string, Bucket>();
  const bucketOf = (outcome: Outcome): Bucket => {
    const key = keyOf(outcome);
    let bucket = buckets.get(key);
    if (!bucket)
      buckets.set(key, (bucket = { ...outcome, id: hash("sha256", workspaceId + key).slice(0, 32), messages: 0 }));
    return bucket;
  };
  for (const outcome of before.values()) bucketOf(outcome).messages--;
  for (const outcome of after.values()) bucketOf(outcome).messages++;
  const changed = [...buckets.values()].filter((bucket) => bucket.messages !== 0);
  if (changed.length > 0) await writeBuckets(db, workspaceId, changed);
  const bucketIdOf = (message: MessageRef): string => bucketOf(after.get(identityOf(message)) as Outcome).id;
  return { gains, bucketIds: new Map(messages.map((message) => [message.id, bucketIdOf(message)])) };
}
