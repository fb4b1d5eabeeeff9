import { hash } from "node:crypto";
import { Columns } from "@/lib/base/db/columns";
import type { SqlRunner } from "@/lib/base/db/sql";
import { readCampaigns } from "./campaigns";
import { readOutcomes, type Mark } from "./marks";
import { joinOutcomes, stagesGained, type Outcome, type Stage } from "./outcome";

// Outbound messages are counted in buckets, one for each outcome that any has. A message is in exactly one, and
// moves to another as its statuses add to its outcome. A report adds up buckets, and never looks at a message.

/** What one event says about an outbound message. */
export interface News {
  messageId: string;
  /** The ids that it has under the other spellings of its wamid. It stays counted under the first that was seen. */
  twinIds: string[];
  outcome: Outcome;
  seq: number;
}

export interface Counted {
  /** For each piece of news, the stages that it was the first to tell of. */
  gains: Stage[][];
  /** The bucket that each message is now in. The caller must store these. */
  marks: Mark[];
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
async function limitCampaigns(
  db: SqlRunner,
  workspaceId: string,
  before: Map<string, Outcome>,
  after: Map<string, Outcome>,
): Promise<void> {
  const arrivals = [...after].flatMap(([id, outcome]) => {
    const { day, campaign } = outcome;
    const held = before.get(id);
    const isNew = campaign !== null && (campaign !== held?.campaign || day !== held.day);
    return isNew ? { id, outcome, day, campaign } : [];
  });
  const nameOn = await readCampaigns(db, workspaceId, [...new Set(arrivals.map(({ day }) => day))]);
  for (const { id, outcome, day, campaign } of arrivals)
    after.set(id, { ...outcome, campaign: nameOn(day, campaign) });
}

/** Adds the news to the figures. What they have heard before changes nothing. The caller holds the inbox's cursor. */
export async function countMessages(db: SqlRunner, workspaceId: string, news: News[]): Promise<Counted> {
  if (news.length === 0) return { gains: [], marks: [] };
  const ids = new Set(news.flatMap(({ messageId, twinIds }) => [messageId, ...twinIds]));
  const before = await readOutcomes(db, workspaceId, [...ids]);
  const after = new Map(before);
  const seqs = new Map<string, number>();
  const gains = news.map(({ messageId, twinIds, outcome, seq }) => {
    const id = [messageId, ...twinIds].find((each) => after.has(each)) ?? messageId;
    const held = after.get(id);
    const joined = joinOutcomes(held, outcome);
    after.set(id, joined);
    seqs.set(id, seq);
    return stagesGained(held, joined);
  });
  await limitCampaigns(db, workspaceId, before, after);

  const buckets = new Map<string, Bucket>();
  const addTo = (outcome: Outcome, messages: number): string => {
    const key = keyOf(outcome);
    const bucket = buckets.get(key) ?? {
      ...outcome,
      id: hash("sha256", workspaceId + key).slice(0, 32),
      messages: 0,
    };
    bucket.messages += messages;
    buckets.set(key, bucket);
    return bucket.id;
  };
  const marks = [...seqs].map(([messageId, seq]) => {
    const held = before.get(messageId);
    if (held) addTo(held, -1);
    return { messageId, seq, bucketId: addTo(after.get(messageId) as Outcome, 1) };
  });
  const changed = [...buckets.values()].filter(({ messages }) => messages !== 0);
  if (changed.length > 0) await writeBuckets(db, workspaceId, changed);
  return { gains, marks };
}
