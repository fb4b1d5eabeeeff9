import type { Transaction } from "@/lib/base/db/database";
import { inChunks } from "@/lib/base/db/sql";
import { discardFiles } from "@/lib/inbox/media/discard";
import { showFile } from "@/lib/inbox/media/files";
import { holdArchive, inboundFilesOf } from "@/lib/inbox/media/follower";
import { parseEvent } from "@/lib/log/messages/logged-event";
import { eventsAt } from "@/lib/log/store/read";
import type { Traces } from "./find-traces";
import type { Place } from "./place";

const EVENTS_AT_ONCE = 5000;

interface Choice {
  workspaceId: string;
  seq: number | { in: number[] };
  mediaId?: { notIn: string[] };
}

/** Conditions for the files of the person's own events, and for those that go when they are cut out of the others. */
async function* theirFiles(
  db: Transaction,
  workspaceId: string,
  { own, shared }: Traces,
): AsyncGenerator<Choice> {
  for (const some of inChunks(own, EVENTS_AT_ONCE))
    yield { workspaceId, seq: { in: some.map(({ seq }) => seq) } };
  for (const { seq, data } of shared.filter(({ type }) => type === "history.synced")) {
    const staying = (await eventsAt(db, workspaceId, [seq])).flatMap((event) =>
      inboundFilesOf(parseEvent({ ...event, data })),
    );
    yield { workspaceId, seq, mediaId: { notIn: staying.map(({ mediaId }) => mediaId) } };
  }
}

/** The rows of archived files. The files themselves follow: in the erasure's task, or after the purge. */
export const media: Place = {
  holds: { media_files: ["media_id", "sha256", "mime_type"] },

  async forget(db, forgetting) {
    await holdArchive(db, forgetting.workspaceId);
    for await (const where of theirFiles(db, forgetting.workspaceId, forgetting))
      await discardFiles(db, where);
  },

  async expire(db, { workspaceId, seqs }) {
    await holdArchive(db, workspaceId);
    await discardFiles(db, { workspaceId, seq: { in: seqs } });
  },

  exports: {
    async *files({ db, config, workspaceId }, exporting) {
      for await (const where of theirFiles(db, workspaceId, exporting)) {
        const rows = await db.mediaFile.findMany({
          where: { ...where, state: "kept" },
          orderBy: { seq: "asc" },
        });
        yield rows.map((row) =>
          JSON.stringify({ ...showFile(row), url: `${config.publicUrl}/v1/media/${row.mediaId}` }),
        );
      }
    },
  },
};
