// Every person, number and message here is made up. The 555-01xx numbers are reserved for fiction.
import { randomInt, randomUUID } from "node:crypto";
import { DAY } from "@/lib/base/clock";
import { sampleBody } from "@/lib/whatsapp/sample-body";
import { SAMPLE_WABA_ID } from "@/lib/whatsapp/sample-values";

export const NUMBERS = [
  { display_phone_number: "12025550100", phone_number_id: "100000000000002" },
  { display_phone_number: "12025550101", phone_number_id: "100000000000003" },
  { display_phone_number: "12025550102", phone_number_id: "100000000000004" },
];
export const PHOTO_ID = "100000000000009";
const NAMES = ["Amara", "Bruno", "Chen", "Dilnoza", "Émile", "Farah", "Goran", "Hana"];

const text = (body: string): object => ({ type: "text", text: { body } });
/** Each turn is the customer's message and the owner's answer. Where there is none, another program
 * is taken to have answered, so only its statuses arrive. */
const SCRIPTS: [message: object, answer?: string][][] = [
  [
    [text("Hi! Has order 4417 shipped yet?"), "Yes, it left this morning."],
    [text("Great, thank you 🙏"), "You're welcome!"],
  ],
  [
    [text("Can I move my appointment to Friday?"), "Of course. 10:30 or 14:00?"],
    [text("10:30 works"), "Booked for Friday at 10:30."],
  ],
  [
    [text("The lamp arrived with a cracked shade"), "Sorry about that! Could you send a photo?"],
    [
      { type: "image", image: { id: PHOTO_ID, mime_type: "image/png", caption: "Here it is" } },
      "A new one is on its way.",
    ],
  ],
  [
    [text("¿Hacen envíos los sábados?"), "Sí, hasta las dos."],
    [text("Perfecto, gracias"), "¡A usted!"],
  ],
  [
    [text("Can you deliver to my office?"), "Yes. Where is it?"],
    [{ type: "location", location: { latitude: 38.8895, longitude: -77.0353 } }, "Got it, thanks."],
  ],
  [
    [
      {
        type: "interactive",
        interactive: { type: "button_reply", button_reply: { id: "yes", title: "Confirm" } },
      },
    ],
  ],
];
const SEND_FAILURES = [
  { code: 131000, title: "Something went wrong" },
  { code: 131026, title: "Message undeliverable" },
];
const ACCOUNT_EVENTS = [
  "template.status_updated",
  "account.updated",
  "template.quality_updated",
  "number.quality_updated",
  "account.alert",
  "template.category_updated",
];
const SHARE_OF_FAILED_SENDS = 0.12;
const SHARE_OF_LIKED_REPLIES = 0.25;
const CONVERSATIONS_AT_ONCE = 3;
const BODIES_PER_ACCOUNT_EVENT = 20;
const BODIES_PER_REPEAT = 15;

const pick = <Item>(items: Item[]): Item => items[randomInt(items.length)] as Item;
const newWamid = (): string => `wamid.DEMO${randomUUID().replaceAll("-", "").toUpperCase()}`;
const timestamp = (): string => String(Math.floor(Date.now() / 1000));

function postOf(metadata: object | undefined, members: object, field = "messages"): string {
  const changes = [{ field, value: { messaging_product: "whatsapp", metadata, ...members } }];
  return JSON.stringify({ object: "whatsapp_business_account", entry: [{ id: SAMPLE_WABA_ID, changes }] });
}

/** The POSTs of one chat: each message of the customer's, then the business's reply and its statuses. */
function* conversation(): Generator<string, undefined> {
  const name = pick(NAMES);
  const customer = String(12025550150 + NAMES.indexOf(name));
  const metadata = NUMBERS[NAMES.indexOf(name) % NUMBERS.length];
  const fromCustomer = (content: object): string =>
    postOf(metadata, {
      contacts: [{ profile: { name: `${name} (made up)` }, wa_id: customer }],
      messages: [{ from: customer, id: newWamid(), timestamp: timestamp(), ...content }],
    });

  for (const [message, answer] of pick(SCRIPTS)) {
    yield fromCustomer(message);
    const id = newWamid();
    if (answer) {
      const echo = {
        from: metadata?.display_phone_number,
        to: customer,
        id,
        timestamp: timestamp(),
        ...text(answer),
      };
      yield postOf(metadata, { message_echoes: [echo] }, "smb_message_echoes");
    }
    const errors = Math.random() < SHARE_OF_FAILED_SENDS ? [pick(SEND_FAILURES)] : undefined;
    for (const status of errors ? ["failed"] : ["sent", "delivered", "read"]) {
      yield postOf(metadata, {
        statuses: [{ id, recipient_id: customer, status, timestamp: timestamp(), errors }],
      });
    }
    if (!errors && Math.random() < SHARE_OF_LIKED_REPLIES)
      yield fromCustomer({ type: "reaction", reaction: { message_id: id, emoji: "👍" } });
  }
}

/** A message from two days ago, which can be answered only with a template. */
function lapsedChat(): string {
  const from = "12025550149";
  const sentAt = String(Math.floor((Date.now() - 2 * DAY) / 1000));
  return postOf(NUMBERS[0], {
    contacts: [{ profile: { name: "Ines (made up)" }, wa_id: from }],
    messages: [
      { from, id: newWamid(), timestamp: sentAt, ...text("Tell me when the lamps are back in stock") },
    ],
  });
}

/** Questions that the demo's automation answers: the first with a reply, and the second not, for its cooldown. */
function askingForHours(): string[] {
  const from = "12025550148";
  return ["When are you open?", "And when do you open on Fridays?"].map((question) =>
    postOf(NUMBERS[0], {
      contacts: [{ profile: { name: "Joris (made up)" }, wa_id: from }],
      messages: [{ from, id: newWamid(), timestamp: timestamp(), ...text(question) }],
    }),
  );
}

/** Meta's POSTs to a small business, without end: chats that overlap, account news, and the odd repeat. */
export function* madeUpTraffic(): Generator<Buffer | string, never> {
  yield lapsedChat();
  yield* askingForHours();
  const chats = Array.from({ length: CONVERSATIONS_AT_ONCE }, conversation);
  for (let count = 1; ; count++) {
    const turn = randomInt(chats.length);
    const body = chats[turn]?.next().value;
    if (body) yield body;
    else chats[turn] = conversation();
    if (body && count % BODIES_PER_REPEAT === 0) yield body;

    const news = ACCOUNT_EVENTS[(count / BODIES_PER_ACCOUNT_EVENT - 1) % ACCOUNT_EVENTS.length];
    const newsBody = news && sampleBody(news, new Date());
    if (newsBody) yield newsBody;
  }
}
