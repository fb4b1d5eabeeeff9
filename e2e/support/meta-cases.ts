import {
  bodyOf,
  contactItem,
  messageItem,
  messagesBody,
  numberValue,
  statusItem,
  statusUpdate,
  templateUpdate,
  textMessage,
  WABA_ID,
} from "./meta-bodies";

export interface MetaCase {
  name: string;
  /** Exact bodies, to be signed and sent in order. */
  posts: string[];
  /** Every event that must result, in the order of arrival, each by the envelope's fields that must match. */
  events: Record<string, unknown>[];
  /** Text that the envelope holds twice: in `data` and in `raw`. */
  envelopeContains?: string;
}

// Made-up people. No two cases share an id, so all can go to one workspace.
const ANA = { from: "12025550151", name: "Ana" };
const BEN = { from: "12025550152", name: "Ben" };
const GROUP_ID = "120363000000000077@g.us";
const USER_ID = "BR.20000000000000000077";
const AT = 1_800_000_100;

const ESCAPED_TEXT = String.raw`ma\u00f1ana \ud83c\udf89 24\/7`;
const LONG_ID = "90071992547409931";

const change = (members: object) => ({ field: "messages", value: numberValue(members) });
const status = (id: string, state: string) => statusItem({ id, status: state, timestamp: AT });
const inbound = (id: string, rest: object = {}) => ({
  type: "message.inbound",
  dedupe_key: `msg:${id}`,
  ...rest,
});
const statusEvent = (id: string, state: string) => ({
  type: "message.status",
  dedupe_key: `st:${id}:${state}:${AT}`,
});
const review = (event: string, time: number) =>
  templateUpdate({ templateId: 700_000_000_000_007, event, time });

export const META_CASES: MetaCase[] = [
  {
    name: "a POST batched by entry, change and item",
    posts: [
      bodyOf(
        {
          id: WABA_ID,
          changes: [
            change({
              contacts: [contactItem()],
              messages: [messageItem({ id: "wamid.batch1" }), messageItem({ id: "wamid.batch2" })],
            }),
            change({ statuses: [status("wamid.batch3", "sent"), status("wamid.batch3", "delivered")] }),
          ],
        },
        {
          id: WABA_ID,
          changes: [
            change({
              contacts: [contactItem()],
              messages: [messageItem({ id: "wamid.batch4" })],
              statuses: [status("wamid.batch5", "read")],
            }),
          ],
        },
      ),
    ],
    events: [
      inbound("wamid.batch1"),
      inbound("wamid.batch2"),
      statusEvent("wamid.batch3", "sent"),
      statusEvent("wamid.batch3", "delivered"),
      inbound("wamid.batch4"),
      statusEvent("wamid.batch5", "read"),
    ],
  },
  {
    name: "contacts in another order than their messages",
    posts: [
      messagesBody({
        contacts: [contactItem(BEN), contactItem(ANA)],
        messages: [messageItem({ id: "wamid.ana", ...ANA }), messageItem({ id: "wamid.ben", ...BEN })],
      }),
    ],
    events: [
      inbound("wamid.ana", { wa_id: ANA.from, data: { contacts: [contactItem(ANA)] } }),
      inbound("wamid.ben", { wa_id: BEN.from, data: { contacts: [contactItem(BEN)] } }),
    ],
  },
  {
    name: "a message and an error in one value",
    posts: [
      messagesBody({
        contacts: [contactItem()],
        messages: [messageItem({ id: "wamid.withError" })],
        errors: [{ code: 131000, title: "A made-up fault" }],
      }),
    ],
    events: [inbound("wamid.withError"), { type: "message.error", data: { error: { code: 131000 } } }],
  },
  {
    name: "accents, emoji and slashes written as escapes",
    posts: [textMessage({ id: "wamid.escaped", text: "TEXT" }).replace("TEXT", ESCAPED_TEXT)],
    events: [inbound("wamid.escaped", { data: { message: { text: { body: "mañana 🎉 24/7" } } } })],
    envelopeContains: ESCAPED_TEXT,
  },
  {
    name: "two members of a group reading in one second",
    posts: [
      messagesBody({
        statuses: [ANA, BEN].map(({ from }) => ({
          ...status("wamid.toGroup", "read"),
          recipient_id: GROUP_ID,
          recipient_type: "group",
          recipient_participant_id: from,
        })),
      }),
    ],
    events: [ANA, BEN].map(({ from }) => ({
      type: "message.status",
      dedupe_key: `st:wamid.toGroup:read:${AT}:${from}`,
      group_id: GROUP_ID,
    })),
  },
  {
    name: "a bare number too long for a double",
    posts: [templateUpdate({ templateId: 424242, event: "REJECTED" }).replace("424242", LONG_ID)],
    events: [{ type: "template.status_updated", data: { event: "REJECTED" } }],
    envelopeContains: LONG_ID,
  },
  {
    name: "a sender known only by a business-scoped id",
    posts: [
      messagesBody({
        contacts: [{ profile: { name: "Caio", username: "caio" }, user_id: USER_ID }],
        messages: [{ ...messageItem({ id: "wamid.username" }), from: undefined, from_user_id: USER_ID }],
      }),
    ],
    events: [inbound("wamid.username", { wa_id: null, user_id: USER_ID })],
  },
  {
    name: "a NUL in a name and in a text",
    posts: [textMessage({ id: "wamid.nul", name: "A\0na", text: "before\0after" })],
    events: [inbound("wamid.nul", { data: { message: { text: { body: "before\0after" } } } })],
  },
  {
    name: "a placeholder, then the real message under its wamid",
    posts: [
      messagesBody({
        contacts: [contactItem()],
        messages: [
          {
            ...messageItem({ id: "wamid.late" }),
            type: "unsupported",
            text: undefined,
            errors: [{ code: 131060 }],
          },
        ],
      }),
      textMessage({ id: "wamid.late" }),
    ],
    events: [inbound("wamid.late:placeholder"), inbound("wamid.late")],
  },
  {
    name: "a retry batched with something new",
    posts: [
      statusUpdate({ id: "wamid.retried", status: "sent", timestamp: AT }),
      messagesBody({ statuses: [status("wamid.retried", "sent"), status("wamid.retried", "delivered")] }),
    ],
    events: [statusEvent("wamid.retried", "sent"), statusEvent("wamid.retried", "delivered")],
  },
  {
    name: "a template approved, paused and approved again, then a retry",
    posts: [
      review("APPROVED", AT),
      review("PAUSED", AT + 600),
      review("APPROVED", AT + 1200),
      review("APPROVED", AT + 1200),
    ],
    events: ["APPROVED", "PAUSED", "APPROVED"].map((event) => ({
      type: "template.status_updated",
      data: { event },
    })),
  },
];
