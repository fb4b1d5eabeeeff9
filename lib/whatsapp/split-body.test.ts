import { describe, expect, it } from "vitest";
import {
  bodyOf,
  changeBody,
  contactItem,
  CUSTOMER_WA_ID,
  manyMessages,
  messageItem,
  messagesBody,
  numberValue,
  PHONE_NUMBER_ID,
  statusItem,
  textMessage,
  WABA_ID,
} from "@/e2e/support/meta-bodies";
import { META_CASES } from "@/e2e/support/meta-cases";
import { splitBody } from "./split-body";

const NOW = new Date("2027-01-15T08:10:00Z");

const split = (body: string) =>
  splitBody(Buffer.from(body), NOW).facts.map((fact) => ({
    ...fact,
    text: fact.data,
    data: JSON.parse(fact.data),
  }));
const types = (body: string) => split(body).map(({ type }) => type);
const goodChange = { field: "messages", value: numberValue({ messages: [messageItem({ id: "good" })] }) };

describe("bodies that break receivers", () => {
  it.each(META_CASES)("$name", ({ posts, events, envelopeContains = "" }) => {
    const facts = [...new Map(posts.flatMap(split).map((fact) => [fact.dedupeKey, fact])).values()];
    expect(
      facts.map(({ type, data, ...fact }) => ({
        type,
        data,
        dedupe_key: fact.dedupeKey,
        wa_id: fact.waId,
        user_id: fact.userId,
        group_id: fact.groupId,
      })),
    ).toMatchObject(events);
    expect(facts[0].text).toContain(envelopeContains);
  });
});

describe("data", () => {
  it("holds the value's other keys, the item's contact and the item", () => {
    const message = messageItem();
    const [fact, ...others] = split(
      messagesBody({
        conversation_context: { a: 1 },
        contacts: [contactItem()],
        messages: [message],
        statuses: [],
      }),
    );
    expect(fact.data).toEqual(
      numberValue({ conversation_context: { a: 1 }, contacts: [contactItem()], message }),
    );
    expect(others).toEqual([]);
  });

  it("keeps odd keys, digits and escapes, on one line", () => {
    const odd = String.raw`{"z":1.50,"__proto__":{"x":-0},"2":1E400,"1":"\u0000\ud83d"}`;
    const body = changeBody("flows", "VALUE");
    expect(split(body.replace('"VALUE"', odd))[0].text).toBe(odd);
    expect(split(body.replace('"VALUE"', odd.replaceAll(":", " :\r\n\t")))[0].text).toBe(odd);
  });

  it("puts unknown lists in one meta.messages, and not in each item", () => {
    const user_actions = [{ action_type: "click" }];
    const [message, rest] = split(messagesBody({ messages: [messageItem()], user_actions }));
    expect(message.data).not.toHaveProperty("user_actions");
    expect(rest.type).toBe("meta.messages");
    expect(rest.data).toEqual(numberValue({ user_actions }));
  });

  it("does not let an item overwrite a key of the value", () => {
    const [status, rest] = split(messagesBody({ status: "degraded", statuses: [statusItem({ id: "a" })] }));
    expect(status.data.status.id).toBe("a");
    expect(rest.data.status).toBe("degraded");
  });

  it("splits by field, not by the name of a list", () => {
    expect(types(changeBody("calls", numberValue({ statuses: [statusItem(), statusItem()] })))).toEqual([
      "call.updated",
    ]);
    expect(types(changeBody("history", numberValue({ messages: [messageItem()], errors: [{}] })))).toEqual([
      "history.synced",
    ]);
  });
});

describe("identifiers", () => {
  it("reads bare numbers with all their digits", () => {
    const body = textMessage({ id: "#1", from: "#2", phoneNumberId: "#3", wabaId: "#4" }).replace(
      /"#(\d)"/g,
      "99999999999999999$1",
    );
    expect(split(body)[0]).toMatchObject({
      wamid: "999999999999999991",
      waId: "999999999999999992",
      phoneNumberId: "999999999999999993",
      wabaId: "999999999999999994",
    });
  });

  it("gives a lone sender the lone contact, though the numbers are spelt differently", () => {
    const [fact] = split(
      messagesBody({ contacts: [{ wa_id: "5511" }], messages: [messageItem({ from: "55911" })] }),
    );
    expect(fact).toMatchObject({ waId: "5511", data: { contacts: [{ wa_id: "5511" }] } });
  });

  it.each([
    ["another sender's", { messages: [messageItem({ from: "2" }), messageItem({ from: "1" })] }],
    ["either sender's", { messages: [messageItem({ from: "2" }), messageItem({ from: "3" })] }],
    ["another user id's", { messages: [{ ...messageItem({ from: "2" }), from_user_id: "US.2" }] }],
    ["another list's", { messages: [messageItem({ from: "2" })], user_actions: [{}] }],
  ])("withholds a contact that could be %s", (_, members) => {
    const [fact] = split(messagesBody({ contacts: [{ wa_id: "1", user_id: "US.1" }], ...members }));
    expect(fact).toMatchObject({ waId: "2", data: { contacts: [] } });
  });

  it("never takes a group for a person", () => {
    const status = {
      ...statusItem({ recipientId: "G" }),
      recipient_type: "group",
      recipient_participant_user_id: "US.1",
    };
    expect(split(messagesBody({ statuses: [status] }))[0]).toMatchObject({
      groupId: "G",
      waId: null,
      userId: "US.1",
    });
    const contacts = [{ wa_id: "2" }, { wa_id: "1", user_id: "US.1" }];
    expect(split(messagesBody({ contacts, statuses: [status] }))[0].waId).toBe("1");
  });

  it.each([
    [
      "messages",
      { statuses: [statusItem({ id: "a" })] },
      { wamid: "a", waId: CUSTOMER_WA_ID, groupId: null },
    ],
    ["messages", { messages: [{ id: "a", from: "1", group_id: "G" }] }, { waId: "1", groupId: "G" }],
    [
      "smb_message_echoes",
      { message_echoes: [{ id: "a", from: "business", to: "1" }] },
      { wamid: "a", waId: "1" },
    ],
    [
      "calls",
      { calls: [{ id: "c", from: "business", to: "1", direction: "BUSINESS_INITIATED" }] },
      { wamid: null, waId: "1" },
    ],
    ["calls", { calls: [{ from: "1" }, { from: "2" }] }, { waId: null }],
    ["standby", { standby: { messages: [{ id: "a", from: "1" }] } }, { wamid: "a", waId: "1" }],
    ["calls", { calls: [{ from: "1" }, { from_user_id: "US.2" }] }, { waId: null, userId: null }],
    ["calls", { calls: [{ from: "1", from_user_id: "US.1" }, { from: "2" }] }, { waId: null, userId: null }],
    [
      "calls",
      { calls: [{ from: "1" }, { from_user_id: "US.1" }, { from: "1", from_user_id: "US.1" }, { id: "c" }] },
      { waId: "1", userId: "US.1" },
    ],
    ["group_status_update", { groups: [{ group_id: "G" }] }, { groupId: "G" }],
    [
      "user_id_update",
      { user_id_update: [{ wa_id: "1", user_id: { current: "US.2" } }] },
      { waId: "1", userId: "US.2" },
    ],
    ["account_settings_update", { phone_number_settings: { phone_number_id: "7" } }, { phoneNumberId: "7" }],
    ["messaging_handovers", { recipient: { phone_number_id: "7" } }, { phoneNumberId: "7" }],
    ["security", { display_phone_number: "1" }, { phoneNumberId: null, wabaId: WABA_ID }],
    ["account_update", { waba_info: { waba_id: "9" } }, { wabaId: "9" }],
    ["partner_solutions", { solution_id: "1" }, { wabaId: null }],
    ["business_username_update", {}, { type: "number.username_updated" }],
  ])("finds them in %s %j", (field, value, expected) => {
    expect(split(changeBody(field, value))).toMatchObject([expected]);
  });

  it.each(["a\0b", "\ud83d", "x".repeat(5000)])(
    "leaves an id that no column could hold in data alone (%#)",
    (id) => {
      const [fact] = split(textMessage({ id, from: id }));
      expect(fact).toMatchObject({ wamid: null, waId: null, data: { message: { id } } });
      expect(fact.dedupeKey).toMatch(/^msg:[0-9a-f]{64}$/);
    },
  );
});

describe("odd input", () => {
  it.each([
    ["nothing", Buffer.alloc(0)],
    ["text", Buffer.from("hello")],
    ["a cut body", Buffer.from(textMessage().slice(0, -1))],
    ["a byte order mark", Buffer.from(`\ufeff${textMessage()}`)],
    ["invalid UTF-8", Buffer.from(textMessage({ text: "é" }), "latin1")],
    ...["null", "[]", "{}", '{"entry":{}}', bodyOf(), bodyOf({ changes: [{}] })].map(
      (text) => [text, Buffer.from(text)] as const,
    ),
  ])("keeps %s as one meta.unparsed", (_, body) => {
    const { facts, parsed } = splitBody(body, NOW);
    expect(parsed).toBe(false);
    expect(facts).toMatchObject([
      { type: "meta.unparsed", data: `{"body_base64":"${body.toString("base64")}"}` },
    ]);
  });

  it.each([[null], ["text"], [7], [[]], [{}], [{ changes: [] }], [{ field: 7, changes: "x" }]])(
    "keeps %j as an entry or change beside a good one",
    (odd) => {
      const facts = split(bodyOf(odd, { id: WABA_ID, changes: [odd, goodChange] }));
      expect(facts).toMatchObject([
        { type: "meta.unparsed", data: { entry: odd, body_base64: btoa(JSON.stringify(odd)) } },
        { type: "meta.unparsed", data: { change: odd }, wabaId: WABA_ID },
        { dedupeKey: "msg:good" },
      ]);
    },
  );

  it.each([[null], ["text"], [7], [[]]])("keeps %j as an item or value beside a good one", (odd) => {
    expect(split(messagesBody({ messages: [odd, messageItem({ id: "good" })] }))).toMatchObject([
      { type: "meta.messages", data: { messages: [odd] }, phoneNumberId: PHONE_NUMBER_ID },
      { dedupeKey: "msg:good" },
    ]);
    expect(split(bodyOf({ changes: [{ field: "calls", value: odd }, goodChange] }))).toMatchObject([
      { type: "meta.calls", data: { value: odd } },
      { dedupeKey: "msg:good" },
    ]);
  });

  it.each([
    {},
    { messages: [] },
    { messages: "text" },
    { statuses: { id: "a" } },
    { contacts: [contactItem()] },
  ])("keeps the messages value %j, which has no items", (members) => {
    expect(split(messagesBody(members))).toMatchObject([
      { type: "meta.messages", data: numberValue(members) },
    ]);
  });

  it.each([
    ["brand_new", "meta.brand_new"],
    ["constructor", "meta.constructor"],
    ["a b\r\n\0é", "meta.a_b____"],
    ["unparsed", "meta.unparsed_"],
    ["x".repeat(5000), `meta.${"x".repeat(64)}`],
  ])("names an unknown field in printable ASCII (%#)", (field, type) => {
    expect(split(changeBody(field, { a: 1 }))).toMatchObject([{ type, data: { a: 1 } }]);
  });
});

describe("limits", () => {
  const nested = (depth: number) => Buffer.from("[".repeat(depth) + "]".repeat(depth));

  it("refuses nesting past 100 levels", () => {
    expect(splitBody(nested(100), NOW).parsed).toBe(false);
    for (const depth of [101, 1_000_000]) {
      expect(() => splitBody(nested(depth), NOW)).toThrow(expect.objectContaining({ code: "invalid_json" }));
    }
  });

  it("splits Meta's largest batch", () => {
    const facts = split(manyMessages(1000, { text: "x".repeat(2800) }));
    expect(facts).toHaveLength(1000);
    expect(
      facts.every(({ data }) => data.contacts.length === 1 && data.contacts[0].wa_id === data.message.from),
    ).toBe(true);
  });

  const messages = Array.from({ length: 1000 }, () => messageItem());
  const large = "x".repeat(100_000);

  it.each([
    ["a large key to copy", { large, messages }],
    ["a large contact to copy", { contacts: [contactItem({ name: large })], messages }],
    ["too many items", { messages: Array(50_001).fill({}) }],
  ])("keeps a change with %s whole, and still splits the next", (_, value) => {
    const [whole, next] = split(bodyOf({ changes: [{ field: "messages", value }, goodChange] }));
    expect(whole.type).toBe("meta.messages");
    expect(whole.text).toBe(JSON.stringify(value));
    expect(next.dedupeKey).toBe("msg:good");
  });

  it("keeps a body with too many changes whole", () => {
    expect(types(bodyOf({ changes: Array(50_001).fill({ field: "flows" }) }))).toEqual(["meta.unparsed"]);
  });
});
