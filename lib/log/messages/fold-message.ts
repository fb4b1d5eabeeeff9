import { foldStatuses } from "./fold-statuses";
import { objectAt, textAt, valueAt, type Loose } from "./loose";
import { isPlaceholder, quotedBy, type Part } from "./parts";
import type { Message } from "./schemas";
import { templateWords } from "./template-words";

export type MessageIds = Pick<Message, "id" | "conversation_id" | "contact_id"> &
  Partial<Pick<Message, "reply_to_wamid">>;
type Version = Pick<Message, "type" | "text" | "content">;

const TEXT_PATHS = [
  ["body"],
  ["caption"],
  ["text"],
  ["body", "text"],
  ["button_reply", "title"],
  ["list_reply", "title"],
  ["nfm_reply", "body"],
];

const iso = (milliseconds: number): string => new Date(milliseconds).toISOString();

/** By Meta's time, and within a second by the items themselves, so that the order of arrival counts for nothing. */
function inOrder(a: Part, b: Part): number {
  if (a.at !== b.at) return a.at - b.at;
  const [left, right] = [JSON.stringify(a.item), JSON.stringify(b.item)];
  return left < right ? -1 : Number(left > right);
}

function versionOf(item: Loose | null | undefined): Version {
  // Meta takes a request with no type as text.
  const type = item ? (textAt(item, "type") ?? (item.text === undefined ? "unknown" : "text")) : null;
  const content = type === null ? null : (valueAt(item, type) ?? null);
  return { type, text: TEXT_PATHS.map((path) => textAt(content, ...path)).find(Boolean) ?? null, content };
}

function originalOf(parts: Part[]): Part | undefined {
  const contents = parts.filter(({ kind }) => kind === "content");
  const whole = contents.filter((part) => !isPlaceholder(part));
  return whole.find(({ isHistory }) => !isHistory) ?? whole[0] ?? contents[0];
}

function forwardingOf(item: Loose | undefined): Message["forwarded"] {
  if (valueAt(item, "context", "frequently_forwarded") === true) return "many_times";
  return valueAt(item, "context", "forwarded") === true ? "yes" : null;
}

function reactionsOf(parts: Part[]): Message["reactions"] {
  const latest = new Map<string | null, Part>();
  for (const part of parts) {
    if (part.kind !== "reaction") continue;
    const member = part.groupId === null ? "contact" : (part.party.userId ?? part.party.waId);
    latest.set(part.origin === "contact" ? member : "business", part);
  }
  return [...latest.values()].flatMap(({ item, origin, party, at }) => {
    const emoji = textAt(item, "reaction", "emoji");
    if (emoji === null) return [];
    const who =
      origin === "contact"
        ? { direction: "inbound" as const, wa_id: party.waId, user_id: party.userId }
        : { direction: "outbound" as const, wa_id: null, user_id: null };
    return { emoji, ...who, timestamp: iso(at) };
  });
}

/** One message from its parts, of which there is at least one. Their order makes no difference. */
export function foldMessage(ids: MessageIds, unordered: Part[]): Message {
  const parts = unordered.toSorted(inOrder);
  const original = originalOf(parts);
  const witness = original ?? parts.find(({ kind }) => kind !== "reaction");
  const about = witness ?? parts[0];
  const origin = witness?.origin ?? null;
  const revoke = parts.find(({ kind }) => kind === "revoke");
  const edits = parts.filter(({ kind, item }) => kind === "edit" && objectAt(item, "edit", "message"));
  const versions = [
    ...(original ? [{ ...versionOf(original.item), timestamp: iso(original.at) }] : []),
    ...edits.map(({ item, at }) => ({ ...versionOf(objectAt(item, "edit", "message")), timestamp: iso(at) })),
  ];
  const latest = versions.at(-1);
  const sent = parts.find(({ kind }) => kind === "content" || kind === "status");
  const arrivals = parts.toSorted((a, b) => a.seq - b.seq);
  const quoted = quotedBy(original?.item);
  const party = origin === "contact" ? about?.party : undefined;

  return {
    id: ids.id,
    wamid: about?.wamid ?? null,
    conversation_id: ids.conversation_id,
    contact_id: ids.contact_id,
    phone_number_id: about?.phoneNumberId ?? null,
    group_id: about?.groupId ?? null,
    direction: origin && (origin === "contact" ? "inbound" : "outbound"),
    origin,
    automation: original?.automation ?? null,
    sender: party ? { wa_id: party.waId, user_id: party.userId, name: party.name } : null,
    type: latest?.type ?? null,
    text: revoke ? null : (latest?.text ?? null),
    content: revoke ? null : (latest?.content ?? null),
    template: original?.template && !revoke ? templateWords(original.template, original.item.template) : null,
    forwarded: forwardingOf(original?.item),
    referred_product: objectAt(original?.item, "context", "referred_product"),
    reply_to_wamid: quoted && (ids.reply_to_wamid ?? quoted),
    referral: objectAt(original?.item, "referral"),
    is_placeholder: original !== undefined && edits.length === 0 && isPlaceholder(original),
    is_history: original?.isHistory ?? false,
    ...foldStatuses(parts, original, origin),
    edited_at: edits.length > 0 ? (latest?.timestamp ?? null) : null,
    earlier_versions: revoke ? [] : versions.slice(0, -1),
    revoked_at: revoke ? iso(revoke.at) : null,
    reactions: reactionsOf(parts),
    timestamp: sent ? iso(sent.at) : null,
    created_at: iso(arrivals[0]?.storedAt ?? 0),
    event_ids: [...new Set(arrivals.map(({ eventId }) => eventId))],
  };
}
