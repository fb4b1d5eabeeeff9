import { useApiQuery } from "@/components/api/use-api";
import type { Contact, Conversation } from "@/lib/inbox/schemas";
import type { Connection } from "@/lib/ingest/connections/schemas";
import { textAt } from "@/lib/log/messages/loose";
import type { Message } from "@/lib/log/messages/schemas";
import { readingOf } from "./readings";

const TYPE_WORDS = new Map(
  Object.entries({
    image: "Photo",
    video: "Video",
    audio: "Audio",
    document: "Document",
    sticker: "Sticker",
    location: "Location",
    interactive: "Interactive message",
  }),
);

export function addressOf({ wa_id, user_id }: { wa_id: string | null; user_id: string | null }): string {
  return wa_id === null ? (user_id ?? "Unknown") : wa_id.replace(/^(?=\d+$)/, "+");
}

export function nameOf(contact: Contact): string {
  return contact.address_book_name ?? contact.name ?? contact.username ?? addressOf(contact);
}

export function titleOf({ contact, group_id, group_subject }: Conversation): string {
  return contact ? nameOf(contact) : (group_subject ?? `Group ${group_id}`);
}

export function wordForType(type: string | null): string {
  return TYPE_WORDS.get(type ?? "") ?? `A message of type ${type}`;
}

/** What stands in for a message that has nothing to show, or undefined for any other. */
export function absenceOf({ revoked_at, is_placeholder, type }: Message): string | undefined {
  if (revoked_at) return "Deleted by its sender";
  if (is_placeholder) return "Waiting for Meta to send the content";
  return type === null ? "Sent by another program" : undefined;
}

export function summaryOf(message: Message): string {
  const { text, type, content, template } = message;
  const absence = absenceOf(message);
  if (absence) return absence;
  if (type === "template") return template?.body ?? `Template ${textAt(content, "name") ?? ""}`;
  const reading = readingOf(message);
  if (reading) return [reading.label, reading.lines.find(Boolean)].filter(Boolean).join(": ");
  return text ?? textAt(content, "filename") ?? wordForType(type);
}

/** The connection of one of the business's numbers: null if it has none, and undefined until that is known. */
export function useConnection(
  phoneNumberId: string | null,
  options?: { refetchInterval: number },
): Connection | null | undefined {
  const { data } = useApiQuery(
    "/v1/connections",
    { query: { phone_number_id: [phoneNumberId ?? ""] } },
    { enabled: phoneNumberId !== null, ...options },
  );
  return phoneNumberId === null ? null : data && (data.data[0] ?? null);
}

interface Numbers {
  count: number;
  nameOf: (phoneNumberId: string | null) => string;
}

/** The business's own numbers. */
export function useNumbers(): Numbers {
  const connections =
    useApiQuery("/v1/connections", { query: { limit: 200 } }, { staleTime: 30_000 }).data?.data ?? [];
  const find = (id: string | null): Connection | undefined =>
    connections.find(({ phone_number_id }) => phone_number_id === id);
  return {
    count: connections.length,
    nameOf: (id) => find(id)?.display_phone_number?.replace(/^(?=\d)/, "+") ?? id ?? "an unknown number",
  };
}
