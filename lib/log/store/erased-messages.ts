import { hash } from "node:crypto";
import { Columns } from "@/lib/base/db/columns";
import { inChunks, sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import type { Services } from "@/lib/base/process/services";
import type { Vault } from "@/lib/base/vault";
import { bodyWithout, cutPerson } from "@/lib/whatsapp/cut-person";
import type { Fact } from "@/lib/whatsapp/fact";
import { mentionsIn, type Mention } from "@/lib/whatsapp/mentions";
import { decodeWamid } from "@/lib/whatsapp/wamid";
import { withoutFacts } from "@/lib/whatsapp/without-facts";
import { lastSeqOf } from "./head";

// Meta goes on posting about a message after it was erased: a status, an edit, a reaction, a copy in history. Each
// has a dedupe key of its own, so an erasure also leaves marks, keyed hashes by which the commit knows the message.

/** What was erased: the message, or only this person's receipts for it. */
export type ErasedMessage = Pick<Mention, "wamid" | "personIds" | "isReceipt">;

/** What a fact loses because it is about erased messages. */
export interface Loss {
  /** What is left of its data. Null if nothing is. */
  data: string | null;
  /** Of the items that go, and of the people who have no other item. */
  ids: string[];
  /** For the ids of the edits and reactions that go, which can get statuses in their turn. */
  marks: string[];
}

const MARKS_AT_ONCE = 5000;

/** Gives one mark for each way in which the message can be named. */
type Marker = (message: ErasedMessage) => string[];

function marker(vault: Vault, workspaceId: string): Marker {
  const prefix = vault.keyFor("erased messages").toString("hex") + workspaceId;
  const mark = (name: string): string => hash("sha256", prefix + name).slice(0, 32);
  return ({ wamid, personIds, isReceipt }) => {
    const decoded = decodeWamid(wamid);
    if (isReceipt) return personIds.map((id) => mark(`receipt ${id} ${decoded?.stem ?? wamid}`));
    if (!decoded?.personId) return [mark(`whole ${wamid}`)];
    return [...new Set([decoded.personId, ...personIds])].map((id) => mark(`stem ${id} ${decoded.stem}`));
  };
}

export interface Mark {
  workspaceId: string;
  /** The mark stays as long as the stub of this event. */
  seq: number;
  mark: string;
}

const MARKS = new Columns<Mark>({ workspaceId: "uuid", seq: "int8", mark: "uuid" });

export function addingMarks(marks: Mark[]): Sql {
  return sql`INSERT INTO erased_messages (workspace_id, seq, mark) SELECT * FROM ${MARKS.of(marks)} mark ON CONFLICT DO NOTHING`;
}

export async function markErased(
  db: SqlRunner,
  vault: Vault,
  workspaceId: string,
  messages: ErasedMessage[],
): Promise<void> {
  const seq = await lastSeqOf(db, workspaceId);
  const marksOf = marker(vault, workspaceId);
  for (const some of inChunks(messages, MARKS_AT_ONCE))
    await db.$queryRaw`${addingMarks(some.flatMap(marksOf).map((mark) => ({ workspaceId, seq, mark })))}`;
}

interface Check {
  fact: Fact;
  items: { mention: Mention; marks: string[] }[];
}

function checksOf(marksOf: Marker, facts: Fact[]): Check[] {
  const marksFor = ({ wamid, target, personIds, isReceipt }: Mention): string[] => [
    ...marksOf({ wamid, personIds, isReceipt: false }),
    ...(isReceipt ? marksOf({ wamid, personIds, isReceipt }) : []),
    ...(target === null ? [] : marksOf({ wamid: target, personIds, isReceipt: false })),
  ];
  return facts.map((fact) => ({
    fact,
    items: fact.isRaised ? [] : mentionsIn(fact).map((mention) => ({ mention, marks: marksFor(mention) })),
  }));
}

type Log = { workspaceId: string; facts: Fact[] };

async function markedAmong(db: SqlRunner, logs: Log[]): Promise<Set<string>> {
  if (logs.length === 0) return new Set();
  const marked = await db.$queryRaw<{ id: string }[]>`
    SELECT id FROM unnest(${logs.map(({ workspaceId }) => workspaceId)}::uuid[]) id
    WHERE (SELECT seq FROM erased_messages WHERE workspace_id = id ORDER BY seq LIMIT 1) IS NOT NULL`;
  return new Set(marked.map(({ id }) => id));
}

/**
 * By workspace, the facts that are about erased messages. Run it after `lockHeads`, so that it sees every erasure
 * before. A log from which no message is erased is spared the hashing.
 */
export async function findLosses(
  { vault, shared }: Services,
  db: SqlRunner,
  logs: Log[],
): Promise<Map<string, Map<Fact, Loss>>> {
  // It only saves these a trip, so it may be out of date.
  const likelyMarked = shared("workspaces with erased messages", () => new Set<string>());
  const doubtful = logs.filter(({ workspaceId }) => !likelyMarked.has(workspaceId));
  const likely = logs.filter(({ workspaceId }) => likelyMarked.has(workspaceId));
  const [marked, losses] = await Promise.all([markedAmong(db, doubtful), lookUpMarks(db, vault, likely)]);
  for (const workspaceId of marked) likelyMarked.add(workspaceId);
  const newlyMarked = doubtful.filter(({ workspaceId }) => marked.has(workspaceId));
  return new Map([...losses, ...(await lookUpMarks(db, vault, newlyMarked))]);
}

/** A mark names its workspace, so one look-up serves them all. */
async function lookUpMarks(db: SqlRunner, vault: Vault, logs: Log[]): Promise<[string, Map<Fact, Loss>][]> {
  const checked = logs.map(({ workspaceId, facts }) => {
    const marksOf = marker(vault, workspaceId);
    return { workspaceId, marksOf, checks: checksOf(marksOf, facts) };
  });
  const asked = checked.flatMap(({ checks }) =>
    checks.flatMap(({ items }) => items.flatMap(({ marks }) => marks)),
  );
  if (asked.length === 0) return [];
  const rows = await db.$queryRaw<{ mark: string }[]>`
    SELECT replace(mark::text, '-', '') AS mark FROM erased_messages WHERE mark = ANY (${`{${asked.join()}}`}::text::uuid[])`;
  const found = new Set(rows.map(({ mark }) => mark));
  if (found.size === 0) return [];
  return checked.map(({ workspaceId, marksOf, checks }) => [workspaceId, lossesOf(marksOf, checks, found)]);
}

function lossesOf(marksOf: Marker, checks: Check[], found: ReadonlySet<string>): Map<Fact, Loss> {
  const losses = new Map<Fact, Loss>();
  for (const { fact, items } of checks) {
    const [gone, kept]: [Mention[], Mention[]] = [[], []];
    for (const { mention, marks } of items)
      (marks.some((mark) => found.has(mark)) ? gone : kept).push(mention);
    if (gone.length === 0) continue;
    const staying = new Set(kept.flatMap(({ personIds }) => personIds));
    const ids = gone.flatMap(({ wamid, personIds }) => [
      wamid,
      ...personIds.filter((id) => !staying.has(id)),
    ]);
    losses.set(fact, {
      data: kept.length === 0 ? null : cutPerson(fact.data, new Set(ids)),
      ids,
      marks: gone.filter(({ target }) => target !== null).flatMap(marksOf),
    });
  }
  return losses;
}

/** A POST without the facts that have `erasedKeys`, and without what its other facts lose. */
export function withoutErased(
  body: Buffer,
  { receivedAt, facts }: { receivedAt: Date; facts: Fact[] },
  erasedKeys: ReadonlySet<string>,
  losses: ReadonlyMap<Fact, Loss>,
): Buffer {
  if (erasedKeys.size + losses.size === 0) return body;
  const staying = facts.filter(({ dedupeKey }) => !erasedKeys.has(dedupeKey));
  const kept = staying.length === facts.length ? body : withoutFacts(body, receivedAt, erasedKeys);
  const ids = new Set(staying.flatMap((fact) => losses.get(fact)?.ids ?? []));
  // The same person may have written something new in this POST.
  for (const { waId, userId } of staying) for (const id of [waId, userId]) if (id !== null) ids.delete(id);
  return ids.size === 0 ? kept : bodyWithout(kept, ids);
}
