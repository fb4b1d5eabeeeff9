import { expect, test } from "vitest";
import { bodyOf, messagesBody } from "@/e2e/support/meta-bodies";
import { exampleEvent } from "@/lib/log/events/example-event";
import { storedIdentifiers } from "@/lib/log/store/stored-event";
import { EVENT_TYPES } from "@/lib/whatsapp/catalogue";
import { sampleBody } from "@/lib/whatsapp/sample-body";
import { splitBody } from "@/lib/whatsapp/split-body";
import { metaBody } from "./meta";

const now = new Date();
const types = EVENT_TYPES.filter(({ field }) => field !== null).map(({ name }) => name);
const entries = types.flatMap((type) => JSON.parse(sampleBody(type, now)!.toString()).entry);
const batch = Buffer.from(bodyOf(...entries));

test.each(types.map((type, index) => [type, index] as const))(
  "%s, cut from a batch, is the POST that Meta would have sent for it alone",
  (_, index) => {
    const fact = splitBody(batch, now).facts[index]!;
    const stored = {
      ...storedIdentifiers(fact, "evt_1"),
      id: "evt_1",
      type: fact.type,
      seq: 1,
      isTest: false,
    };
    const event = { ...stored, createdAt: now, receivedAt: now, data: fact.data };
    const entriesFrom = (raw: Buffer | null) =>
      JSON.parse(Buffer.from(metaBody(event, raw)).toString()).entry;
    expect(entriesFrom(batch)).toEqual([entries[index]]);
    expect(entriesFrom(null)[0].changes).toEqual(entries[index].changes);
  },
);

test("a message keeps the errors that Meta put beside it", () => {
  const at = new Date();
  const raw = Buffer.from(
    messagesBody({
      messages: [{ from: "12025550142", id: "wamid.EMPTY", timestamp: "1800000000", type: "interactive" }],
      errors: [{ code: 131000, title: "Something went wrong" }],
    }),
  );
  const [message, error] = splitBody(raw, at).facts.map((fact) => {
    const event = { ...exampleEvent({ fact, raw }, "evt_1", at), isTest: false };
    return JSON.parse(metaBody(event, raw).toString());
  });
  expect(message).toEqual(JSON.parse(raw.toString()));
  expect(Object.keys(error.entry[0].changes[0].value)).not.toContain("messages");
});
