import { describe, expect, it } from "vitest";
import {
  changeBody,
  contactItem,
  messageItem,
  messagesBody,
  numberValue,
  statusItem,
  textMessage,
} from "@/e2e/support/meta-bodies";
import { splitBody } from "./split-body";

const lastKey = (body: string, at = "08:10") =>
  splitBody(Buffer.from(body), new Date(`2027-01-15T${at}:00Z`)).facts.at(-1)!.dedupeKey;
const status = (members: object) =>
  messagesBody({ statuses: [{ ...statusItem({ id: "a", status: "failed" }), ...members }] });
const call = (state: string) =>
  changeBody("calls", numberValue({ statuses: [statusItem({ id: "c", status: state })] }));
const echo = (number: string) =>
  changeBody("smb_message_echoes", numberValue({ message_echoes: [messageItem({ id: "a" })] }, number));
const error = (phoneNumberId: string) => messagesBody({ errors: [{ code: 131035 }] }, { phoneNumberId });
const click = (from: string, members: object = {}) =>
  messagesBody({ contacts: [contactItem({ from })], user_actions: [{ timestamp: "1" }], ...members });

describe("different facts get different keys", () => {
  it.each([
    ["two statuses of one call", call("RINGING"), call("ACCEPTED")],
    ["a payment and its message", status({}), status({ type: "payment" })],
    [
      "two payments",
      status({ type: "payment", payment: { id: 1 } }),
      status({ type: "payment", payment: { id: 2 } }),
    ],
    [
      "statuses with no timestamp",
      status({ timestamp: undefined }),
      status({ timestamp: undefined, recipient_id: "2" }),
    ],
    ["statuses with no id", status({ id: undefined }), status({ id: undefined, recipient_id: "2" })],
    [
      "members by their other key",
      status({ participant_recipient_id: "1" }),
      status({ participant_recipient_id: "2" }),
    ],
    [
      "members by user id",
      status({ recipient_participant_user_id: "1" }),
      status({ recipient_participant_user_id: "2" }),
    ],
    [
      "colons that move between parts",
      status({ id: "a:b", status: "c" }),
      status({ id: "a", status: "b:c" }),
    ],
    [
      "an id that spells a placeholder",
      textMessage({ id: "a:placeholder" }),
      messagesBody({ messages: [{ id: "a", type: "unsupported", errors: [{ code: "131060" }] }] }),
    ],
    ["one echo on two numbers", echo("1"), echo("2")],
    ["one error on two numbers", error("1"), error("2")],
    ["one click by two people", click("1"), click("2")],
    [
      "one value in two accounts",
      changeBody("flows", {}, { wabaId: "1" }),
      changeBody("flows", {}, { wabaId: "2" }),
    ],
    ["fields with one printable name", changeBody("é", {}), changeBody("ü", {})],
    [
      "numbers that round alike",
      ...["2", "3"].map((last) => changeBody("flows", { id: "#" }).replace('"#"', `900719925474099${last}`)),
    ],
    ["two lone surrogates", changeBody("flows", { a: "\ud800" }), changeBody("flows", { a: "\ud801" })],
    ["two unparsed bodies", "a", "b"],
  ])("%s", (_, first, second) => {
    expect(lastKey(first)).not.toBe(lastKey(second));
  });
});

describe("one fact keeps its key", () => {
  it("whatever the key order, white space and escapes", () => {
    const withValue = (text: string) => changeBody("flows", "#").replace('"#"', text);
    expect(lastKey(withValue(String.raw`{ "b": "\u00E9\/", "\u0061": [ 1 ] }`))).toBe(
      lastKey(withValue('{"a":[1],"b":"é/"}')),
    );
  });

  it.each([["1"], ["1", "2"]])("when an unknown list is batched with messages (%#)", (...senders) => {
    const from = senders.at(-1);
    const contacts = senders.map((sender) => contactItem({ from: sender }));
    expect(lastKey(click("1", { contacts, messages: [messageItem({ from })], statuses: [] }))).toBe(
      lastKey(click("1")),
    );
  });

  it("from one release to the next", () => {
    expect(lastKey(changeBody("flows", { b: 1, a: "é" }, { wabaId: "1", time: 2 }))).toMatchInlineSnapshot(
      `"flows:87c4627cd846ccd71b7bc2935fe93c8915196f146786d4a3a74b8c0ed25795b0"`,
    );
    expect(lastKey(error("1"))).toMatchInlineSnapshot(
      `"err:b17cfa471e1fd888e18a8d8c6eeaa1683f155288c6d95750e026501c2cd81b9a"`,
    );
  });
});

describe("the hour of arrival", () => {
  it.each([
    ["an error", error("1")],
    ["a value with no time", changeBody("account_review_update", { decision: "APPROVED" })],
    ["a message with no id or time", messagesBody({ messages: [{ type: "text" }] })],
  ])("counts for %s", (_, body) => {
    expect(lastKey(body, "08:00")).toBe(lastKey(body, "08:59"));
    expect(lastKey(body, "08:59")).not.toBe(lastKey(body, "09:00"));
  });

  it.each([
    ["a value with entry.time", changeBody("account_review_update", { decision: "APPROVED" }, { time: 1 })],
    ["a value with a time inside", call("RINGING")],
    ["an echo", echo("1")],
    ["a status with an id but no time", status({ timestamp: undefined })],
    ["an unparsed body", "text"],
  ])("does not count for %s", (_, body) => {
    expect(lastKey(body, "08:00")).toBe(lastKey(body, "20:00"));
  });
});
