import { DAY, SECOND } from "@/lib/base/clock";
import { idAt, objectsAt, type Loose } from "@/lib/log/messages/loose";
import type { StandInNumber } from "./state";

/** `id` is a person's phone number or user id, or a group's id. */
export function openWindow({ lastHeardAt }: StandInNumber, id: string, at = Date.now()): void {
  lastHeardAt.set(id, Math.max(at, lastHeardAt.get(id) ?? 0));
}

export function isWindowOpen({ lastHeardAt }: StandInNumber, id: string): boolean {
  return Date.now() < (lastHeardAt.get(id) ?? 0) + DAY;
}

/** A person's message or call opens their window, from its own timestamp. A message in a group opens the group's. */
export function openWindowsOf(number: StandInNumber, value: Loose): void {
  const contacts = objectsAt(value, "contacts").map((contact) => [
    idAt(contact, "wa_id"),
    idAt(contact, "user_id"),
  ]);
  const messages = objectsAt(value, "messages").filter(({ type }) => type !== "system");
  const calls = objectsAt(value, "calls").filter(({ direction }) => direction === "USER_INITIATED");
  for (const item of [...messages, ...calls]) {
    const own = [idAt(item, "from"), idAt(item, "from_user_id")];
    const ofContact = contacts.find((ids) => ids.some((id) => id && own.includes(id))) ?? [];
    const groupId = idAt(item, "group_id");
    for (const id of groupId ? [groupId] : [...own, ...ofContact])
      if (id) openWindow(number, id, Number(item.timestamp) * SECOND);
  }
}
