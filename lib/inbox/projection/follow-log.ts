import { isDatabaseOutage } from "@/lib/base/db/failures";
import type { Services } from "@/lib/base/process/services";
import { raiseEvents } from "@/lib/ingest/commit/raise-events";
import { applyBatch } from "./apply-batch";
import { clearSome } from "./clear-some";
import { takeCursor } from "./cursor";
import { keepKnown, takeKnown } from "./keep-known";
import { readBatch } from "./read-batch";

const MAX_BATCH_EVENTS = 4000;
const MAX_BATCH_BYTES = 4 * 1024 * 1024;
/** SQLSTATE classes: a value, a constraint, and a limit such as the size of an index entry. */
const REFUSED_CONTENT = /^(22|23|54)...$/;

export interface Progress {
  applied: number;
  /** False also when another process holds the cursor, since that one will go on. */
  isBehind: boolean;
}

/** Whether the same events would fail the same way again. */
function isFaultOfContent(error: unknown): boolean {
  if (error instanceof TypeError || error instanceof RangeError || error instanceof SyntaxError)
    return !isDatabaseOutage(error);
  return REFUSED_CONTENT.test((error as { code?: string }).code ?? "");
}

/** The changes, the cursor and the raised events commit together, so each event is applied exactly once. */
async function step(
  services: Services,
  workspaceId: string,
  limit: number,
  skipSeq?: number,
): Promise<Progress> {
  const { progress, raised, keep } = await services.hotSql.transaction(async (sql) => {
    const [cursor] = await sql.run(takeCursor, workspaceId);
    if (!cursor) return { progress: { applied: 0, isBehind: false } };
    if (cursor.isClearing) {
      await sql.run(clearSome, workspaceId);
      return { progress: { applied: 0, isBehind: true } };
    }
    const { seq, headSeq, quietThrough } = cursor;
    const rows = await sql.run(readBatch, workspaceId, seq, limit, MAX_BATCH_BYTES);
    const throughSeq = rows.at(-1)?.seq ?? Math.max(seq, headSeq);
    const batch = { rows: rows.filter((row) => row.seq !== skipSeq), throughSeq, quietThrough };
    const known = takeKnown(services, workspaceId, cursor.version);
    const { facts, cursorVersion } = await applyBatch(services, sql, known, batch).catch((error: unknown) => {
      throw isFaultOfContent(error)
        ? new RefusedBatch(
            rows.map((row) => row.seq),
            error,
          )
        : error;
    });
    return {
      progress: { applied: rows.length, isBehind: throughSeq < headSeq },
      raised: await raiseEvents(services, sql, workspaceId, facts),
      keep: () => keepKnown(services, workspaceId, known, cursorVersion),
    };
  });
  keep?.();
  raised?.wake();
  return progress;
}

class RefusedBatch extends Error {
  constructor(
    readonly seqs: number[],
    cause: unknown,
  ) {
    super("A batch of events could not be applied to the inbox.", { cause });
  }
}

/** Applies the next batch. One that cannot be applied is halved until the event at fault stands alone, and that is left out. */
export async function followLog(
  services: Services,
  workspaceId: string,
  limit = MAX_BATCH_EVENTS,
): Promise<Progress> {
  try {
    return await step(services, workspaceId, limit);
  } catch (error) {
    if (!(error instanceof RefusedBatch)) throw error;
    const { seqs, cause } = error;
    if (seqs.length > 1) return followLog(services, workspaceId, Math.ceil(seqs.length / 2));
    // The error's message can quote the event.
    const { name, code } = cause as { name: string; code?: string };
    services.log.error(
      { workspace_id: workspaceId, seq: seqs[0], name, code },
      "An event was left out of the inbox",
    );
    return step(services, workspaceId, 1, seqs[0]);
  }
}
