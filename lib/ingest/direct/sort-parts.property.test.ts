import fc from "fast-check";
import { expect, test } from "vitest";
import { bodyOf, messageItem, numberValue } from "@/e2e/support/meta-bodies";
import { splitBody, splitIntoParts } from "@/lib/whatsapp/split-body";
import { cutBody } from "./relay";
import { sortParts } from "./sort-parts";

const now = new Date();
const numbers = ["direct1", "direct2", "stored"].map((id) => ({
  id,
  sourceId: "source",
  wabaId: "account",
  phoneNumberId: id,
  displayPhoneNumber: null,
  directUrl: id === "stored" ? null : `https://example.com/${id}`,
}));
const directById = new Map(numbers.filter(({ directUrl }) => directUrl).map((number) => [number.id, number]));
const modes = { version: 1, numbers, directById, connectedIds: new Set<string>() };

const change = fc
  .record({
    owner: fc.constantFrom("direct1", "direct2", "stored", "unseen"),
    field: fc.constantFrom("messages", "standby", "history", "a_new_field", undefined),
    id: fc.uuid(),
  })
  .map(({ owner, field, id }) => ({
    field,
    value: numberValue({ messages: [messageItem({ id, text: `of ${owner} é` })] }, owner),
  }));
const entry = fc.record({
  id: fc.constantFrom("account", "another"),
  changes: fc.array(change, { minLength: 1, maxLength: 5 }),
});

test("however a POST mixes numbers, each change goes whole to its owner and to nobody else", () => {
  const property = fc.property(fc.array(entry, { minLength: 1, maxLength: 3 }), (entries) => {
    const body = Buffer.from(bodyOf(...entries));
    const parts = splitIntoParts(body, now);
    fc.pre(parts !== undefined);
    const { stored, relayed } = sortParts({ ...modes, clientsDirect: [] }, "source", parts);
    const cut = (kept = parts.slice(0, 0)) => cutBody(body, parts, new Set(kept));
    const changesIn = (bytes: Buffer): any[] =>
      JSON.parse(bytes.toString()).entry.flatMap(({ changes }: any) => changes);
    const ownedBy = (...owners: string[]) =>
      changesIn(body).filter(({ value }) => owners.includes(value.metadata.phone_number_id));

    expect(changesIn(cut(stored))).toEqual(ownedBy("stored", "unseen"));
    expect(JSON.stringify(stored.map(({ facts }) => facts))).not.toContain("direct");
    for (const [id, number] of directById) expect(changesIn(cut(relayed.get(number)))).toEqual(ownedBy(id));
    // The meta format and erasure find an event in its `raw` by its key.
    const { facts, parsed } = splitBody(cut(stored), now);
    if (parsed)
      expect(facts.map(({ dedupeKey }) => dedupeKey)).toEqual(
        stored.flatMap((part) => part.facts.map(({ dedupeKey }) => dedupeKey)),
      );
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});
