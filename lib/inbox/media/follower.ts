import type { Context } from "@/lib/access/context";
import { after, DAY, MINUTE } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import { addEffects } from "@/lib/base/outbox/outbox";
import { lockInbox } from "@/lib/inbox/lock-inbox";
import { holdFollower, startFollowing, stopFollowing, type CursorKey } from "@/lib/log/follow/cursor";
import type { Follower } from "@/lib/log/follow/follower";
import { filesIn, type NamedFile } from "@/lib/log/messages/files";
import { parseEvent, type LoggedEvent } from "@/lib/log/messages/logged-event";
import { textAt, valueAt } from "@/lib/log/messages/loose";
import { partsOf } from "@/lib/log/messages/parts";
import { firstSeqAt } from "@/lib/log/store/head";
import { discardFiles } from "./discard";
import { FETCH_NEW_FILE, FETCH_OLDER_FILE, toHexHash } from "./fetch-file";
import { META_KEEPS_DAYS } from "./schemas";

const NEW_FOR_MS = 5 * MINUTE;

/** The files in what contacts wrote, edits and history included. */
export function inboundFilesOf(event: LoggedEvent): NamedFile[] {
  return partsOf(event).flatMap(({ origin, kind, item }) => {
    const message = kind === "edit" ? valueAt(item, "edit", "message") : item;
    const type = textAt(message, "type");
    return origin === "contact" && type !== null ? filesIn(type, valueAt(message, type)) : [];
  });
}

/** Notes each inbound file as waiting, and leaves the download to the outbox. */
export const mediaFollower: Follower = {
  name: "media",
  isOptIn: true,
  wants: async () => ["message.inbound", "history.synced"],

  async apply({ clock }, db, { workspaceId, events }) {
    const files = events
      .filter(({ isTest }) => !isTest)
      .map(parseEvent)
      .flatMap((event) =>
        inboundFilesOf(event).map(({ mediaId, sha256 }) => ({
          seq: event.seq,
          giveUpAt: after(new Date(event.storedAt), META_KEEPS_DAYS * DAY),
          mediaId,
          phoneNumberId: event.phoneNumberId,
          sha256: toHexHash(sha256),
        })),
      );
    if (files.length === 0) return undefined;
    const dueAt = clock.now();
    // It has some of them already if the archive was on before.
    const added = await db.$queryRaw<{ subjectId: string; isNew: boolean }[]>`
      INSERT INTO media_files (workspace_id, seq, give_up_at, media_id, phone_number_id, sha256)
      SELECT ${workspaceId}::uuid, * FROM json_to_recordset(${JSON.stringify(files)}::json)
        AS file(seq bigint, "giveUpAt" timestamptz, "mediaId" text, "phoneNumberId" text, sha256 text)
      ON CONFLICT DO NOTHING
      RETURNING id AS "subjectId", give_up_at > ${after(dueAt, META_KEEPS_DAYS * DAY - NEW_FOR_MS)} AS "isNew"`;
    for (const kind of [FETCH_NEW_FILE, FETCH_OLDER_FILE]) {
      const own = added.filter(({ isNew }) => isNew === (kind === FETCH_NEW_FILE));
      await addEffects(
        db,
        kind.name,
        own.map(({ subjectId }) => ({ workspaceId, subjectId, dueAt })),
      );
    }
    return undefined;
  },
};

const cursorOf = (workspaceId: string): CursorKey => ({ workspaceId, follower: mediaFollower.name });

/** No file is added until the transaction ends. Take it after `lockInbox`, which keeps the archive from being turned on. */
export function holdArchive(transaction: Transaction, workspaceId: string): Promise<void> {
  return holdFollower(transaction, cursorOf(workspaceId));
}

/** It begins as far back as Meta still has files. It locks the log's head, so call it late. */
export async function startArchiving(
  transaction: Transaction,
  { workspaceId, clock }: Context,
): Promise<void> {
  await lockInbox(transaction, workspaceId);
  const firstSeq = await firstSeqAt(transaction, workspaceId, after(clock.now(), -META_KEEPS_DAYS * DAY));
  await startFollowing(transaction, cursorOf(workspaceId), firstSeq - 1);
}

/** The files that are kept stay until they expire. */
export async function stopArchiving(transaction: Transaction, { workspaceId }: Context): Promise<void> {
  await lockInbox(transaction, workspaceId);
  await stopFollowing(transaction, cursorOf(workspaceId));
  await discardFiles(transaction, { workspaceId, state: "waiting" });
}
