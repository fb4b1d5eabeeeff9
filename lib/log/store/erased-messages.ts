import { hash } from "node:crypto";
import { inChunks, sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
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
function marker(vault: Vault, workspaceId: string): (message: ErasedMessage) => string[] {
  const prefix = vault.keyFor("erased messages").toString("hex") + workspaceId;
  const mark = (name: string): string => hash("sha256", prefix + name).slice(0, 32);
  return ({ wamid, personIds, isReceipt }) => {
    const decoded = decodeWamid(wamid);
    if (isReceipt) return personIds.map((id) => mark(`receipt ${id} ${decoded?.stem ?? wamid}`));
    if (!decoded?.personId) return [mark(`whole ${wamid}`)];
    return [...new Set([decoded.personId, ...personIds])].map((id) => mark(`stem ${id} ${decoded.stem}`));
  };
}

const uuidArray = (marks: string[]): Sql => sql`${`{${marks.join()}}`}::text::uuid[]`;

/** The marks stay as long as the stub of the event at `seq`. */
export function addingMarks(workspaceId: string, seq: number, marks: string[]): Sql {
  return sql`
    INSERT INTO erased_messages (workspace_id, seq, mark) SELECT ${workspaceId}::uuid, ${seq}::bigint, unnest(${uuidArray(marks)})
    ON CONFLICT DO NOTHING`;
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
    await db.$queryRaw`${addingMarks(workspaceId, seq, some.flatMap(marksOf))}`;
}

/** Those of the facts that are about erased messages. Run it after `lockHead`, so that it sees every erasure before. */
export async function findLosses(
  db: SqlRunner,
  vault: Vault,
  workspaceId: string,
  facts: Fact[],
): Promise<Map<Fact, Loss>> {
  const marksOf = marker(vault, workspaceId);
  const marksFor = ({ wamid, target, personIds, isReceipt }: Mention): string[] => [
    ...marksOf({ wamid, personIds, isReceipt: false }),
    ...(isReceipt ? marksOf({ wamid, personIds, isReceipt }) : []),
    ...(target === null ? [] : marksOf({ wamid: target, personIds, isReceipt: false })),
  ];
  const checks = facts.map((fact) => ({
    fact,
    items: fact.isRaised ? [] : mentionsIn(fact).map((mention) => ({ mention, marks: marksFor(mention) })),
  }));
  const asked = checks.flatMap(({ items }) => items.flatMap(({ marks }) => marks));
  const losses = new Map<Fact, Loss>();
  if (asked.length === 0) return losses;
  const rows = await db.$queryRaw<{ mark: string }[]>`
    SELECT replace(mark::text, '-', '') AS mark FROM erased_messages
    WHERE mark = ANY (${uuidArray(asked)}) AND workspace_id IS NOT DISTINCT FROM ${workspaceId}::uuid`;
  if (rows.length === 0) return losses;

  const found = new Set(rows.map(({ mark }) => mark));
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
