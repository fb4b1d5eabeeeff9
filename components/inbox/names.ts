import { useApiQuery } from "@/components/api/use-api";
import type { Conversation } from "@/lib/inbox/schemas";
import type { Connection } from "@/lib/ingest/connections/schemas";
import { textAt } from "@/lib/log/messages/loose";
import type { Message } from "@/lib/log/messages/schemas";

const TYPE_WORDS = new Map(
  Object.entries({
    image: "Photo",
    video: "Video",
    audio: "Audio",
    document: "Document",
    sticker: "Sticker",
    location: "Location",
    contacts: "Contact card",
    order: "Order",
    interactive: "Interactive message",
    unsupported: "A message that WhatsApp cannot pass on",
  }),
);

export function addressOf({ wa_id, user_id }: { wa_id: string | null; user_id: string | null }): string {
  return wa_id === null ? (user_id ?? "Unknown") : wa_id.replace(/^(?=\d+$)/, "+");
}

export function titleOf({ contact, group_id }: Conversation): string {
  if (!contact) return `Group ${group_id}`;
  return contact.address_book_name ?? contact.name ?? contact.username ?? addressOf(contact);
}

/** What stands in for a message that has nothing to show, or undefined for any other. */
export function absenceOf({ revoked_at, is_placeholder, type }: Message): string | undefined {
  if (revoked_at) return "Deleted by its sender";
  if (is_placeholder) return "Waiting for Meta to send the content";
  return type === null ? "Sent by another program" : undefined;
}

export function summaryOf(message: Message): string {
  const { text, type, content } = message;
  if (type === "template") return `Template ${textAt(content, "name") ?? ""}`;
  return absenceOf(message) ?? text ?? TYPE_WORDS.get(type ?? "") ?? `A message of type ${type}`;
}

interface Numbers {
  count: number;
  find: (phoneNumberId: string | null) => Connection | undefined;
  nameOf: (phoneNumberId: string | null) => string;
}

/** The business's own numbers. */
export function useNumbers(): Numbers {
  const connections =
    useApiQuery("/v1/connections", { query: { limit: 200 } }, { staleTime: 30_000 }).data?.data ?? [];
  const find: Numbers["find"] = (id) => connections.find(({ phone_number_id }) => phone_number_id === id);
  return {
    count: connections.length,
    find,
    nameOf: (id) => find(id)?.display_phone_number?.replace(/^(?=\d)/, "+") ?? id ?? "an unknown number",
  };
}
