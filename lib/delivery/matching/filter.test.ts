import fc from "fast-check";
import { Query } from "mingo";
import { expect, test } from "vitest";
import { compileFilter } from "./filter";

const EVENT = {
  type: "message.inbound",
  seq: 7,
  user_id: null,
  data: {
    message: { type: "text", text: { body: "STOP please" } },
    contacts: [{ wa_id: "1", tags: ["vip", "new"] }, { wa_id: "2" }],
  },
};

test.each([
  [{}, true],
  [
    {
      "data.message.type": { $in: ["text", "button"] },
      "data.message.text.body": { $regex: "^stop", $options: "i" },
    },
    true,
  ],
  [{ "data.message.text.body": { $regex: "^stop" } }, false],
  [{ "data.status.status": { $ne: "failed" } }, true],
  [{ "data.status.status": { $nin: ["failed"] } }, true],
  [{ "data.status.status": { $not: { $regex: "fail" } } }, true],
  [{ "data.status": null, user_id: null }, true],
  [{ user_id: { $exists: true }, group_id: { $exists: false } }, true],
  [{ "data.contacts.wa_id": "2", "data.contacts.0.wa_id": "1", "data.contacts.tags": "vip" }, true],
  [{ "data.contacts.wa_id": { $ne: "2" } }, false],
  [{ "data.message.text": { body: "STOP please" } }, true],
  [{ seq: { $gt: 6, $lte: 7 } }, true],
  [{ seq: { $gt: "6" } }, false],
  [{ seq: "7" }, false],
  [{ $or: [{ seq: 1 }, { $and: [{ seq: 7 }, { $not: { type: "x" } }] }] }, true],
  [{ "type.length": { $exists: true } }, false],
  [{ constructor: { $exists: true } }, false],
])("%j gives %s", (filter, matches) => expect(compileFilter(filter)(EVENT)).toBe(matches));

const nested = (levels: number): object => (levels === 1 ? { seq: 1 } : { $and: [nested(levels - 1)] });

test.each([
  [{ $where: "true" }, "filter.$where"],
  [{ $or: [{ seq: 1 }, { type: { $size: 1 } }] }, "filter.$or.1.type.$size"],
  [{ $and: [] }, "filter.$and"],
  [{ type: { $in: "text" } }, "filter.type.$in"],
  [{ type: { $eq: 1, text: 2 } }, "filter.type.text"],
  [{ type: { $regex: "(a)\\1" } }, "filter.type.$regex"],
  [{ type: { $regex: "a{1000}b{1000}c{1000}" } }, "filter.type.$regex"],
  [{ type: { $regex: "a", $options: "g" } }, "filter.type.$options"],
  [{ type: { $exists: "yes" } }, "filter.type.$exists"],
  [{ "data..type": 1 }, "filter.data..type"],
  [{ "data.id": 2 ** 60 }, "filter.data.id"],
  [{ type: "x".repeat(8192) }, "filter"],
  [nested(11), `filter${".$and.0".repeat(10)}`],
])("refusal %# names its place", (filter, path) => {
  expect(() => compileFilter(filter)).toThrow(
    expect.objectContaining({ details: { fields: [{ path, message: expect.any(String) }] } }),
  );
});

test("ten levels are allowed, and a pattern that would backtrack for ever ends", () => {
  expect(compileFilter(nested(10))({ seq: 1 })).toBe(true);
  expect(compileFilter({ text: { $regex: "^(a+)+$" } })({ text: `${"a".repeat(5000)}!` })).toBe(false);
});

test("agrees with another implementation of MongoDB's language", () => {
  const plain = fc.constantFrom<unknown>(1, 2, "a", "ab", true);
  const leaf = fc.oneof(plain, fc.constant(null), fc.array(plain, { minLength: 1, maxLength: 2 }));
  const objectOf = (value: fc.Arbitrary<unknown>) =>
    fc.record({ x: value, y: value }, { requiredKeys: [], noNullPrototype: true });
  const items = fc.array(fc.record({ x: plain, y: plain }, { noNullPrototype: true }), {
    minLength: 1,
    maxLength: 2,
  });
  const operators = fc.oneof(
    ...["$eq", "$ne"].map((name) => plain.map((value) => ({ [name]: value }))),
    ...["$gt", "$gte", "$lt", "$lte"].map((name) =>
      fc.constantFrom<unknown>(1, 2, "a").map((value) => ({ [name]: value })),
    ),
    ...["$in", "$nin"].map((name) => fc.array(plain, { maxLength: 2 }).map((value) => ({ [name]: value }))),
    fc.boolean().map(($exists) => ({ $exists })),
    fc.constantFrom("^a$", "b").map(($regex) => ({ $regex })),
  );
  const condition = fc.oneof(
    plain,
    operators,
    operators.map(($not) => ({ $not })),
  );
  const clause = fc
    .tuple(fc.constantFrom("x", "y", "x.x", "x.y", "y.0.x"), condition)
    .map(([path, value]) => ({ [path]: value }));
  const filter = fc.oneof(
    clause,
    ...["$and", "$or"].map((name) =>
      fc.array(clause, { minLength: 1, maxLength: 3 }).map((parts) => ({ [name]: parts })),
    ),
  );
  fc.assert(
    fc.property(filter, objectOf(fc.oneof(plain, objectOf(leaf), items)), (query, document) => {
      expect(compileFilter(query)(document)).toBe(new Query(query).test(document));
    }),
    { seed: 14, numRuns: 3000 },
  );
});
