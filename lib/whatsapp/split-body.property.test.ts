import fc from "fast-check";
import { expect, it } from "vitest";
import { bodyOf, contactItem, numberValue } from "@/e2e/support/meta-bodies";
import { splitBody } from "./split-body";

const NOW = new Date("2027-01-15T08:10:00Z");
const RUNS = { seed: 20270115, numRuns: 200 };

const KINDS = [
  { field: "messages", list: "messages", dataKey: "message", type: "message.inbound" },
  { field: "messages", list: "statuses", dataKey: "status", type: "message.status" },
  { field: "messages", list: "errors", dataKey: "error", type: "message.error" },
  { field: "smb_message_echoes", list: "message_echoes", dataKey: "message", type: "message.echo" },
  { field: "flows", type: "flow.updated" },
  { field: "novel", type: "meta.novel" },
];

/** Distinct things that happened, some with no id or no time. */
const happenings = fc
  .array(
    fc.record({
      kind: fc.constantFrom(...KINDS),
      number: fc.constantFrom("1", "2"),
      from: fc.constantFrom("11", "12", "13"),
      hasId: fc.boolean(),
      timestamp: fc.constantFrom("1800000000", undefined),
      extra: fc.jsonValue({ maxDepth: 2, stringUnit: "binary" }),
    }),
    { minLength: 1, maxLength: 12 },
  )
  .map((drafts) =>
    drafts.map(({ kind, number, hasId, ...rest }, serial) => ({
      kind,
      number,
      item: JSON.parse(
        JSON.stringify({ serial, id: hasId ? `wamid.${serial}` : undefined, status: "sent", ...rest }),
      ),
    })),
  );

/** Before each happening: 0 joins the last change if it can, 1 starts a change, 2 an entry, and 3 a POST. */
const cuts = fc.infiniteStream(fc.constantFrom(0, 0, 0, 1, 2, 3));

function batch(all: any[], cutStream: Iterator<number>) {
  const posts: any[][] = [];
  for (const { kind, number, item } of all) {
    const cut = posts.length === 0 ? 3 : cutStream.next().value;
    if (cut === 3) posts.push([]);
    if (cut >= 2) posts.at(-1)!.push({ id: "waba", changes: [] });
    const { changes } = posts.at(-1)!.at(-1);
    const last = changes.at(-1);
    const joins =
      cut === 0 && kind.list && last.field === kind.field && last.value.metadata.phone_number_id === number;
    if (!joins) changes.push({ field: kind.field, value: numberValue(kind.list ? {} : item, number) });
    if (!kind.list) continue;
    const { value } = changes.at(-1);
    (value[kind.list] ??= []).push(item);
    (value.contacts ??= []).unshift(contactItem({ from: item.from }));
  }
  return posts.map((entries) => bodyOf(...entries));
}

const factsOf = (posts: string[]) => posts.flatMap((post) => splitBody(Buffer.from(post), NOW).facts);
const keysOf = (posts: string[]) =>
  new Set(factsOf(posts).map(({ type, dedupeKey }) => `${type} ${dedupeKey}`));

function respell(post: string) {
  const reverseKeys = (_: string, value: any) =>
    value && typeof value === "object" && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).reverse())
      : value;
  const escape = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(JSON.parse(post), reverseKeys, 2).replace(/[^\n -~]/g, escape);
}

it("loses nothing and invents nothing", () => {
  fc.assert(
    fc.property(happenings, cuts, (all, cutStream) => {
      const facts = factsOf(batch(all, cutStream));
      expect(facts).toHaveLength(all.length);
      expect(new Set(facts.map(({ dedupeKey }) => dedupeKey)).size).toBe(all.length);
      for (const { kind, number, item } of all) {
        const fact = facts.find(({ data }) => data.includes(`"serial":${item.serial},`))!;
        const { contacts, ...data } = JSON.parse(fact.data);
        expect(fact).toMatchObject({ type: kind.type, phoneNumberId: number });
        expect(data).toEqual(numberValue(kind.dataKey ? { [kind.dataKey]: item } : item, number));
        if (kind.list === "messages") expect(contacts).toEqual([contactItem({ from: item.from })]);
      }
    }),
    RUNS,
  );
});

it("gives the same events however the facts are batched, repeated, ordered and spelt", () => {
  const withRepeats = happenings.chain((all) =>
    fc.tuple(fc.constant(all), fc.shuffledSubarray([...all, ...all], { minLength: all.length * 2 })),
  );
  fc.assert(
    fc.property(withRepeats, cuts, ([all, repeated], cutStream) => {
      expect(keysOf(batch(repeated, cutStream).map(respell))).toEqual(keysOf(batch(all, cutStream)));
    }),
    RUNS,
  );
});

it("gives facts that can be stored and sent, whatever stands in for any part of a body", () => {
  const text = fc.string({ unit: fc.constantFrom("a", ":", "\0", "\n", "\ud83d", "é") });
  const junk = fc.oneof(text, fc.jsonValue({ maxDepth: 1 }));
  const orJunk = (arbitrary: fc.Arbitrary<unknown>) =>
    fc.oneof({ arbitrary, weight: 5 }, { arbitrary: junk, weight: 1 });
  const some = (shape: Record<string, fc.Arbitrary<unknown>>) =>
    orJunk(fc.record(shape, { requiredKeys: [] }));
  const list = (item: fc.Arbitrary<unknown>) => orJunk(fc.array(item, { maxLength: 3 }));
  const items = list(
    some({ id: junk, from: junk, wa_id: junk, status: junk, timestamp: junk, errors: junk }),
  );
  const value = some({
    metadata: some({ phone_number_id: junk }),
    contacts: items,
    messages: items,
    statuses: items,
    errors: items,
    message_echoes: items,
  });
  const field = orJunk(fc.constantFrom("messages", "smb_message_echoes", "calls"));
  const entries = list(orJunk(fc.record({ id: junk, changes: list(orJunk(fc.record({ field, value }))) })));

  fc.assert(
    fc.property(entries, (entry) => {
      const facts = factsOf([JSON.stringify({ entry })]);
      expect(facts.length).toBeGreaterThan(0);
      for (const fact of facts) {
        expect(fact.type).toMatch(/^[!-~]{1,69}$/);
        expect(JSON.parse(fact.data)).toBeTypeOf("object");
        const everything = Object.values(fact).join(" ");
        expect(everything.isWellFormed() && !everything.includes("\0")).toBe(true);
      }
    }),
    { ...RUNS, numRuns: 400 },
  );
});
