import { inChunks, sql } from "@/lib/base/db/sql";
import { envelopeParts } from "@/lib/log/events/envelope";
import { readEnvelopes } from "@/lib/log/events/read-envelopes";
import { parseEvent } from "@/lib/log/messages/logged-event";
import { idAt } from "@/lib/log/messages/loose";
import { MESSAGE_TYPES } from "@/lib/log/messages/parts";
import type { StoredEvent } from "@/lib/log/store/stored-event";
import { itemsOfPerson, onlyPerson } from "@/lib/whatsapp/only-person";
import type { Person } from "./find-person";
import type { Exporting, ExportedList } from "./place";
import { idsToCut } from "./shared-numbers";

const BATCH = { limit: 500, maxBytes: 2 * 1024 * 1024, includeRaw: false };

/** An erasure also takes what others did about the person, such as a reaction to their message in a group. */
export function isOthers({ waId, userId }: StoredEvent, { waIds, userIds }: Person): boolean {
  if (userId !== null && userIds.includes(userId)) return false;
  return waId === null ? userId !== null : !waIds.includes(waId);
}

function dataOf(stored: StoredEvent, data: string, { person, ids }: Exporting, isShared: boolean): string {
  const { type, groupId } = stored;
  // There is no telling who else is in it.
  if (type === "meta.unparsed") return '{"body_base64":null}';
  if (!isShared && groupId === null && MESSAGE_TYPES.has(type)) return data;
  const event = parseEvent(stored);
  const own = idsToCut(person, ids, () => [event]);
  const ownNumber = idAt(event.data, "metadata", "display_phone_number")?.replace(/\D/g, "");
  const ours = new Set([ownNumber ?? "", event.groupId ?? ""]);
  return onlyPerson(isShared ? itemsOfPerson(data, own) : data, own, ours);
}

/** The envelopes of the events that an erasure would take or cut, oldest first, each with only the person's part. */
export const exportedEvents: ExportedList = async function* (context, exporting) {
  const shared = new Set(exporting.shared.map(({ seq }) => seq));
  const all = [...exporting.own.map(({ seq }) => seq), ...shared].sort((a, b) => a - b);
  for (let seqs of inChunks(all, BATCH.limit)) {
    while (seqs.length > 0) {
      const { events, more } = await readEnvelopes(context, {
        ...BATCH,
        where: sql`e.seq = ANY (${seqs}::bigint[])`,
      });
      yield events.flatMap((event) => {
        if (event.data === null || isOthers(event, exporting.person)) return [];
        const data = dataOf(event, event.data, exporting, shared.has(event.seq));
        return Buffer.concat(envelopeParts({ ...event, data }, undefined)).toString();
      });
      const lastSeq = events.at(-1)?.seq ?? Infinity;
      seqs = more ? seqs.filter((seq) => seq > lastSeq) : [];
    }
  }
};
