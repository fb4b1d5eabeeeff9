import type { Fact } from "./fact";
import { idMember } from "./identifiers";
import { ITEM_LISTS } from "./item-lists";
import { isList, type Json, JsonObject, member } from "./json/value";
import { writeAsMeta } from "./meta-shape";
import { splitIntoParts } from "./split-body";

function isAbout(contact: Json, { waId, userId }: Fact): boolean {
  return (
    (waId !== null && idMember(contact, "wa_id") === waId) ||
    (userId !== null && idMember(contact, "user_id") === userId)
  );
}

/** A split change's facts are its items in order, and then perhaps one for the rest of its value. */
function cutChange(change: Json, facts: Fact[], gone: ReadonlySet<Fact>): Json {
  const field = member(change, "field") as string;
  const { members } = member(change, "value") as JsonObject;
  const isItemList = (key: string): boolean => ITEM_LISTS.get(field)?.has(key) ?? false;
  const remaining = facts.values();
  const value = new Map(members);
  for (const [key, list] of members) {
    if (isItemList(key) && isList(list))
      value.set(
        key,
        list.filter(() => !gone.has(remaining.next().value as Fact)),
      );
  }
  const isRestGone = gone.has(remaining.next().value as Fact);
  const isLeft = (contact: Json): boolean => {
    const own = facts.filter((fact) => isAbout(contact, fact));
    return own.length === 0 ? !isRestGone : own.some((fact) => !gone.has(fact));
  };
  for (const [key, list] of value) {
    if (!isList(list)) continue;
    const left = key === "contacts" ? list.filter(isLeft) : isRestGone && !isItemList(key) ? [] : list;
    if (left.length > 0) value.set(key, left);
    else value.delete(key);
  }
  return new JsonObject(
    new Map<string, Json>([
      ["value", new JsonObject(value)],
      ["field", field],
    ]),
  );
}

/** The POST as Meta would have sent it without the facts that have these dedupe keys. */
export function withoutFacts(body: Buffer, receivedAt: Date, keys: ReadonlySet<string>): Buffer {
  const parts = splitIntoParts(body, receivedAt) ?? [];
  const gone = new Set(parts.flatMap(({ facts }) => facts.filter(({ dedupeKey }) => keys.has(dedupeKey))));
  if (gone.size === 0) return body;
  return writeAsMeta(
    parts.flatMap(({ entry, change, facts }) => {
      const lost = facts.filter((fact) => gone.has(fact)).length;
      if (lost === facts.length) return [];
      return { entry, change: lost === 0 || change === undefined ? change : cutChange(change, facts, gone) };
    }),
  );
}
