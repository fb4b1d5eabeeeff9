import { createHash } from "node:crypto";
import { addAbortSignal, type Readable } from "node:stream";
import { parentOf } from "@/lib/access/clients/read-clients";
import type { Context } from "@/lib/access/context";
import { raiseAlert } from "@/lib/base/alerting/raise-alert";
import { HOUR, MINUTE } from "@/lib/base/clock";
import { PosternError } from "@/lib/base/errors";
import { hasRoom, mediaFolderIn } from "@/lib/base/files/folder";
import { storeOf } from "@/lib/base/files/open-store";
import { graphFailureOf } from "@/lib/base/graph/failures";
import { backOff, type EffectKind } from "@/lib/base/outbox/outbox";
import type { Services } from "@/lib/base/process/services";
import { onTrustedTime } from "@/lib/base/time/trusted-time";
import { openAtMeta } from "./at-meta";
import { discardFiles } from "./discard";
import { keyOf, type FileRow } from "./files";
import { OWN_PROBLEMS, PROBLEMS, type Problem } from "./schemas";

/** WhatsApp's limit is 100 MB. */
const MAX_FILE_BYTES = 128 * 2 ** 20;
/** So that a download that only trickles does not hold its place for ever. */
const DOWNLOAD_WITHIN_MS = 30 * MINUTE;

/** About a quarter of an hour. */
const TRIES_TO_ALERT = 11;

type Kept = Pick<FileRow, "size" | "sha256" | "mimeType">;

class FailedTry extends Error {
  constructor(readonly problem: Problem) {
    super(problem);
  }
}

/** Messages have it in base64, and the Graph API in hex. Null for what is neither. */
export function toHexHash(sha256: string | null): string | null {
  const bytes = Buffer.from(sha256 ?? "", sha256?.length === 64 ? "hex" : "base64");
  return bytes.length === 32 ? bytes.toString("hex") : null;
}

/** The download's bytes. The last of them are held back until all are known to be right, so no store gets a whole wrong file. */
async function* checked(
  body: Readable,
  expected: { size: number | undefined; sha256: string | null },
  onWhole: (found: { size: number; sha256: string }) => void,
): AsyncGenerator<Buffer> {
  const hash = createHash("sha256");
  let size = 0;
  let held: Buffer | undefined;
  try {
    for await (const chunk of body as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > (expected.size ?? MAX_FILE_BYTES)) break;
      hash.update(chunk);
      if (held) yield held;
      held = chunk;
    }
  } catch {
    throw new FailedTry("cut_short");
  }
  const sha256 = hash.digest("hex");
  if (size > MAX_FILE_BYTES) throw new FailedTry("too_large");
  if (size < (expected.size ?? 1)) throw new FailedTry("cut_short");
  if (size > (expected.size ?? size) || sha256 !== (expected.sha256 ?? sha256))
    throw new FailedTry("wrong_bytes");
  onWhole({ size, sha256 });
  if (held) yield held;
}

function refusalOf(error: unknown): never {
  if (!(error instanceof PosternError)) throw error;
  const reason = graphFailureOf(error)?.reason ?? error.details.reason;
  if (reason === "access_token_missing") throw new FailedTry("no_token");
  if (reason === "token_expired" || reason === "permission_missing") throw new FailedTry("token_refused");
  throw new FailedTry(error.code === "not_found" ? "not_at_meta" : "meta_failed");
}

async function download(
  context: Context,
  file: FileRow,
  phoneNumberId: string | undefined,
  stopped: AbortSignal,
): Promise<Kept> {
  const { config, log } = context;
  const notStored = (err: unknown): never => {
    if (err instanceof FailedTry) throw err;
    log.warn({ err, file_id: file.id }, "A file could not be archived");
    throw new FailedTry((err as NodeJS.ErrnoException).code === "ENOSPC" ? "disk_full" : "not_stored");
  };
  const store = await storeOf(context);
  if (!config.bucket && !(await hasRoom(mediaFolderIn(config.dataDir)).catch(notStored)))
    throw new FailedTry("disk_full");

  const { body, size, ...said } = await openAtMeta(context, file.mediaId ?? "", phoneNumberId).catch(
    refusalOf,
  );
  // It can fail before the store begins to read, which then learns of it.
  addAbortSignal(stopped, body).on("error", () => undefined);
  const deadline = setTimeout(() => body.destroy(), DOWNLOAD_WITHIN_MS);
  try {
    if ((size ?? 0) > MAX_FILE_BYTES) throw new FailedTry("too_large");
    const kept: Kept = { size: null, sha256: null, mimeType: said.mimeType.replaceAll("\0", "") };
    const expected = { size, sha256: file.sha256 ?? toHexHash(said.sha256) };
    const chunks = checked(body, expected, (found) => Object.assign(kept, found));
    await store.put(keyOf(file), chunks, size).catch(notStored);
    return kept;
  } finally {
    clearTimeout(deadline);
    body.destroy();
  }
}

/** One try at a waiting file. Says whether it is still waiting. */
async function tryFile(
  context: Context,
  file: FileRow,
  attempt: number,
  stopped: AbortSignal,
): Promise<boolean> {
  const { db, workspaceId } = context;
  const where = { workspaceId, id: file.id, state: "waiting" } as const;
  // Without a connection, a source's token may still read it.
  const number = await db.connection.findFirst({
    where: { workspaceId, phoneNumberId: file.phoneNumberId ?? "" },
  });
  if (number?.mode === "direct") {
    await discardFiles(db, where);
    return false;
  }
  try {
    const kept = await download(context, file, number?.phoneNumberId, stopped);
    await db.mediaFile.updateMany({ where, data: { ...kept, state: "kept", problem: null } });
    return false;
  } catch (error) {
    if (!(error instanceof FailedTry)) throw error;
    if (stopped.aborted) return true;
    // Even "no such file" is tried again: Meta says the same to a token that may not see it.
    const isOver = (await onTrustedTime(context, workspaceId)).clock.now() >= file.giveUpAt;
    const data = { problem: error.problem, state: isOver ? "lost" : "waiting" } as const;
    if ((await db.mediaFile.updateMany({ where, data })).count === 0 || isOver) return false;
    if (attempt >= TRIES_TO_ALERT && OWN_PROBLEMS.includes(error.problem))
      await raiseAlert(db, {
        workspaceId,
        kind: "media_failing",
        subjectId: "",
        problem: PROBLEMS[error.problem],
        episode: "stuck",
      });
    return true;
  }
}

/** A client's archive may ask Meta for no more than the client itself may. */
async function contextOf(services: Services, { workspaceId }: FileRow): Promise<Context> {
  const side = (await parentOf(services.db, workspaceId)) ? "client" : undefined;
  return { ...services, workspaceId, side, actor: { type: "system", id: null, name: "Postern" } };
}

const perform: EffectKind["perform"] = async (services, effect, stopped) => {
  const { db, clock } = services;
  const where = { workspaceId: effect.workspaceId ?? "", id: effect.subjectId };
  const file = await db.mediaFile.findFirst({ where: { ...where, state: "waiting" } });
  if (file && (await tryFile(await contextOf(services, file), file, effect.attempt, stopped)))
    return { retryAt: backOff(clock.now(), effect, HOUR) };
  // It may have been erased while this try, or one that crashed, was writing it.
  if (!(await db.mediaFile.findFirst({ where: { ...where, state: { not: "discarded" } } })))
    await (await storeOf(services)).remove(keyOf(where));
  return undefined;
};

export const FETCH_NEW_FILE: EffectKind = { name: "fetch_new_file", atOnce: 3, perform };
/** Apart, so that a week's files do not hold up new ones when a workspace turns the archive on. */
export const FETCH_OLDER_FILE: EffectKind = { name: "fetch_older_file", atOnce: 2, perform };
