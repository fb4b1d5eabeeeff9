import {
  bodyOf,
  changeBody,
  contactItem,
  messageItem,
  messagesBody,
  numberValue,
  PHONE_NUMBER_ID,
  statusUpdate,
  textMessage,
  WABA_ID,
} from "@/e2e/support/meta-bodies";

// Everyone and everything here is made up.
export const NUMBERS = { inbox: PHONE_NUMBER_ID, forward: "300000000000003", direct: "300000000000004" };
export const REGULAR = { from: "12025550111", name: "Zoë Okonkwo" };
export const NEIGHBOUR = { from: "12025550122", name: "Ravi Lindqvist" };
export const FORGOTTEN = { from: "12025550133", name: "Quentin Vanishmore" };
export const FORGOTTEN_WORDS = "marzipan-lighthouse";

const GROUP_ID = "120363000000000777@g.us";

type Person = typeof REGULAR;

function messageFrom(person: Person, id: string, timestamp: number, content: object) {
  const message = { from: person.from, id, timestamp: String(timestamp), ...content };
  return messagesBody({ contacts: [contactItem(person)], messages: [message] });
}

function historyOf(people: (Person & { text: string })[], timestamp: number) {
  const threads = people.map((person, index) => ({
    id: person.from,
    messages: [messageItem({ ...person, id: `wamid.HISTORY${index}`, timestamp: timestamp - 3600 })],
  }));
  const history = [{ metadata: { phase: 0, chunk_order: 1, progress: 100 }, threads }];
  return changeBody("history", numberValue({ history }));
}

/** Each way in which a message can be made or changed. */
export function conversationPosts(timestamp: number) {
  const say = (id: string, content: object) => messageFrom(REGULAR, id, timestamp, content);
  const text = (body: string) => ({ type: "text", text: { body } });
  const echo = {
    ...messageItem({ from: "12025550100", text: "From the phone", timestamp }),
    to: REGULAR.from,
  };
  const userId = "US.30000000000000000077";
  const byUserId = (ids: object, id: string) =>
    messagesBody({
      contacts: [{ profile: { name: "Ines Moreau", username: "ines" }, user_id: userId, ...ids }],
      messages: [{ from_user_id: userId, id, timestamp: String(timestamp), ...text("It is me") }],
    });
  return [
    say("wamid.EDITED", text("Two loafs, please")),
    say("wamid.EDIT", {
      type: "edit",
      edit: { original_message_id: "wamid.EDITED", message: text("Two loaves") },
    }),
    say("wamid.REACTION", { type: "reaction", reaction: { message_id: "wamid.EDITED", emoji: "🥖" } }),
    say("wamid.REVOKED", text("Wrong chat")),
    say("wamid.REVOKE", { type: "revoke", revoke: { original_message_id: "wamid.REVOKED" } }),
    say("wamid.EARLY", { type: "reaction", reaction: { message_id: "wamid.NOTYET", emoji: "👍" } }),
    say("wamid.IMAGE", { type: "image", image: { id: "900000000000001", mime_type: "image/jpeg" } }),
    say("wamid.PLACEHOLDER", { type: "unsupported", errors: [{ code: 131060, title: "Not there yet" }] }),
    say("wamid.GROUP", { group_id: GROUP_ID, ...text("Hello, all") }),
    changeBody("smb_message_echoes", numberValue({ message_echoes: [echo] })),
    statusUpdate({ id: "wamid.ELSEWHERE", recipientId: REGULAR.from, errorCode: 131047, timestamp }),
    // Two contacts, which the third post shows to be one.
    textMessage({ from: "12025550144", name: "Ines", timestamp }),
    byUserId({}, "wamid.USERID"),
    byUserId({ wa_id: "12025550144" }, "wamid.BOTHIDS"),
  ];
}

/** What a change in how bodies are stored or parsed is most likely to damage. */
export function awkwardPosts(timestamp: number) {
  const laidOut = JSON.stringify(
    JSON.parse(textMessage({ ...REGULAR, id: "wamid.AWKWARD", text: "TEXT", timestamp })),
    null,
    "\t",
  )
    .replace("TEXT", String.raw`nul \u0000, half \ud83d, slash \/, caf\u00e9 and café 🥐`)
    .replace('"type": "text"', '"type": "text", "long": 12345678901234567890123, "price": 1.50');
  const change = (field: string, value: object) => ({ field, value });
  return [
    laidOut,
    textMessage({
      ...REGULAR,
      id: 'wamid.ODD"\\\0',
      text: "Large enough to be compressed. ".repeat(300),
      timestamp,
    }),
    "This is not JSON",
    Buffer.from([0x7b, 0xff, 0xfe, 0x00, 0x80, 0x7d]),
    '{"object":"page","entry":"not a list"}',
    bodyOf({
      id: WABA_ID,
      time: timestamp,
      changes: [
        change("a_field_of_tomorrow", { colour: "mauve" }),
        change("account_update", { event: "VERIFIED_ACCOUNT" }),
      ],
    }),
  ];
}

/** Alone, in a post shared with someone else, in an event about both, and in a body that cannot be parsed. */
export function forgottenPosts(timestamp: number) {
  const both = [
    { ...FORGOTTEN, text: `Shared ${FORGOTTEN_WORDS}`, timestamp },
    { ...NEIGHBOUR, text: "I was in the same post", timestamp },
  ];
  return [
    textMessage({ ...FORGOTTEN, text: `Alone ${FORGOTTEN_WORDS}`, timestamp }),
    messagesBody({ contacts: both.map(contactItem), messages: both.map(messageItem) }),
    historyOf(both, timestamp),
    `{"cut short":"${FORGOTTEN.from} ${FORGOTTEN_WORDS}`,
  ];
}

/** A fact that came before, beside a new one. */
export function partlyRepeatedPosts(timestamp: number) {
  const messages = ["First", "Second"].map((text) => messageItem({ ...NEIGHBOUR, text, timestamp }));
  const contacts = [contactItem(NEIGHBOUR)];
  return [messagesBody({ contacts, messages: messages.slice(0, 1) }), messagesBody({ contacts, messages })];
}
