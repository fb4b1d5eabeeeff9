import { explainMetaError } from "@/lib/whatsapp/error-codes";
import { idAt, objectAt, objectsAt, textAt, type Loose } from "./loose";
import type { Part } from "./parts";
import { MESSAGE_STATUSES, type Message, type MessageError, type MessageStatus } from "./schemas";

type Progress = Pick<
  Message,
  "status" | "statuses" | "sent_at" | "delivered_at" | "read_at" | "played_at" | "failed_at" | "errors"
>;

const STARTS: Record<Part["origin"], MessageStatus> = {
  contact: "received",
  api: "accepted",
  business_app: "sent",
  elsewhere: "accepted",
};
/** History has a message's last status, in words of its own. */
const HISTORY_WORDS = new Map([
  ["error", "failed"],
  ["pending", "accepted"],
]);

function rankOf(status: string | null | undefined): number {
  return MESSAGE_STATUSES.indexOf(status as MessageStatus);
}

function errorsOf(item: Loose | undefined): MessageError[] {
  return objectsAt(item, "errors").map((error) => {
    const digits = idAt(error, "code");
    const code = digits !== null && /^\d{1,15}$/.test(digits) ? Number(digits) : null;
    const known = code === null ? undefined : explainMetaError(code, idAt(item, "recipient_id"));
    return {
      code,
      title: textAt(error, "title") ?? textAt(error, "message"),
      details: textAt(error, "error_data", "details") ?? textAt(error, "details"),
      explanation: known?.title ?? null,
      fix: known?.advice ?? null,
    };
  });
}

function showStatus({ item, at, groupId, party }: Part): Message["statuses"][number] {
  const participant = idAt(item, "recipient_participant_id") ?? idAt(item, "participant_recipient_id");
  return {
    status: textAt(item, "status") ?? "unknown",
    timestamp: new Date(at).toISOString(),
    participant: groupId === null ? null : (participant ?? party.waId ?? party.userId),
    errors: errorsOf(item),
    pricing: objectAt(item, "pricing"),
  };
}

/** `parts` are in the order of `inOrder`, and `original` is the one that gave the content. */
export function foldStatuses(parts: Part[], original: Part | undefined, origin: Message["origin"]): Progress {
  const statuses = parts
    .filter(({ kind }) => kind === "status")
    .sort((a, b) => a.at - b.at || rankOf(textAt(a.item, "status")) - rankOf(textAt(b.item, "status")))
    .map(showStatus);
  const fromHistory = parts.flatMap(({ item, kind, origin }) => {
    const word = textAt(item, "history_context", "status")?.toLowerCase();
    return word && kind === "content" && origin !== "contact" ? (HISTORY_WORDS.get(word) ?? word) : [];
  });
  const reached = new Set([
    origin && STARTS[origin],
    ...fromHistory,
    ...statuses.map(({ status }) => status),
  ]);
  const firstAt = (wanted: MessageStatus): string | null =>
    statuses.find(({ status }) => status === wanted)?.timestamp ?? null;
  return {
    status: MESSAGE_STATUSES.findLast((status) => reached.has(status)) ?? null,
    statuses,
    sent_at: firstAt("sent"),
    delivered_at: firstAt("delivered"),
    read_at: firstAt("read"),
    played_at: firstAt("played"),
    failed_at: firstAt("failed"),
    errors: [...errorsOf(original?.item), ...statuses.flatMap(({ errors }) => errors)],
  };
}
