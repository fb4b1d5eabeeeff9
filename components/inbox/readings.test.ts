import { expect, it } from "vitest";
import { readingOf } from "./readings";

const read = (type: string, content: unknown) => readingOf({ type, content, text: null } as any);
const form = (response_json: unknown) => read("interactive", { nfm_reply: { response_json } });

it("puts a form's answers into lines, and sets its files apart", () => {
  const file = { id: "7", mime_type: "image/png", file_name: "door.png" };
  const answers = {
    flow_token: "x",
    screen_0_First_name_0: "Ada",
    days: ["Mon", "Tue"],
    opt_in: true,
    values: { city: "Oslo" },
    photos: [file],
  };
  expect(form(JSON.stringify(answers))).toMatchObject({
    lines: ["First name: Ada", "Days: Mon, Tue", "Opt in: Yes", "City: Oslo"],
    files: [file],
  });
  expect(form("{not json")?.lines).toEqual(["Answer: {not json"]);
  expect(form(undefined)?.lines).toEqual([]);
});

it.each([
  [
    "interactive",
    { call_permission_reply: { response: "accept", is_permanent: true } },
    "may call them at any time",
  ],
  [
    "interactive",
    { call_permission_reply: { response: "accept", expiration_timestamp: 1_800_000_000 } },
    "until Jan 1",
  ],
  ["interactive", { call_permission_reply: { response: "reject" } }, "may not call"],
  ["interactive", { list_reply: { description: "Two days" } }, "Two days"],
  ["interactive", null, "did not pass on"],
  ["unsupported", { type: "poll_creation" }, "(poll creation)"],
  ["contacts", [{ vcard: "BEGIN:VCARD\r\nFN:Jo Park\r\nEND:VCARD" }], "Jo Park"],
  [
    "order",
    { product_items: [{ product_retailer_id: "lamp", quantity: 2, item_price: 9.5, currency: "EUR" }] },
    "2 × lamp at 9.5 EUR",
  ],
])("reads %s with %j", (type, content, words) => {
  const { label, lines } = read(type, content)!;
  expect([label, ...lines].join(" ")).toContain(words);
});
