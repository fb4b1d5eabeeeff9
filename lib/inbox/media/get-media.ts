import { Readable } from "node:stream";
import type { Context } from "@/lib/access/context";
import { PosternError } from "@/lib/base/errors";
import { partOfFile, readRange, type FilePart } from "@/lib/base/files/byte-range";
import { storeOf } from "@/lib/base/files/open-store";
import { firstKeptSeq } from "@/lib/log/store/retention-window";
import { openAtMeta } from "./at-meta";
import { keyOf, type FileRow } from "./files";

export interface Media {
  status: number;
  body: ReadableStream<Uint8Array>;
  headers: Record<string, string>;
}

/** Types that a browser only displays or plays. SVG is not one: it can hold a script. */
const SHOWN_INLINE = /^(image\/(jpeg|png|webp|gif)|audio\/(aac|amr|mpeg|mp4|ogg|opus)|video\/(mp4|3gpp))$/;
const KEPT_AS_DOWNLOAD = /^(application\/pdf|text\/plain)$/;

/** A stranger chose the file and its type, and it is served from the console's origin. */
function headersFor(mimeType: string): Record<string, string> {
  const type = mimeType.replace(/;[^]*/, "").trim().toLowerCase();
  const isInline = SHOWN_INLINE.test(type);
  return {
    "Content-Type": isInline || KEPT_AS_DOWNLOAD.test(type) ? type : "application/octet-stream",
    "Content-Disposition": isInline ? "inline" : "attachment",
    "Content-Security-Policy": "default-src 'none'; sandbox",
    "Cross-Origin-Resource-Policy": "same-origin",
  };
}

function toMedia({ status, headers, body }: FilePart, mimeType: string): Media {
  return {
    status,
    body: Readable.toWeb(body) as ReadableStream<Uint8Array>,
    headers: { ...headersFor(mimeType), ...headers },
  };
}

async function fromMeta(
  context: Context,
  id: string,
  phoneNumberId: string | undefined,
  range: string | null,
): Promise<Media> {
  const { body, size, mimeType } = await openAtMeta(context, id, phoneNumberId);
  // Meta does not promise to serve a range, so it is cut here.
  return toMedia(partOfFile(body, size, range), mimeType);
}

async function fromArchive(context: Context, file: FileRow, range: string | null): Promise<Media> {
  const { span, ...answer } = readRange(file.size ?? 0, range);
  try {
    const body =
      answer.status === 416 ? Readable.from([]) : await (await storeOf(context)).get(keyOf(file), span);
    if (body) return toMedia({ ...answer, body }, file.mimeType ?? "");
  } catch (err) {
    context.log.warn({ err }, "The archive could not be read");
    throw new PosternError("unavailable", 'The archive could not be read. "postern doctor" says why.');
  }
  throw new PosternError(
    "not_found",
    "The file was archived, but is missing from storage. It may be on another machine, or have been left out of a backup.",
    { reason: "missing_from_archive" },
  );
}

/** Streams a file from the archive, or else from Meta. */
export async function getMedia(
  context: Context,
  id: string,
  phoneNumberId: string | undefined,
  range: string | null,
): Promise<Media> {
  const { db, workspaceId } = context;
  const kept = await db.mediaFile.findFirst({
    where: { workspaceId, mediaId: id, state: "kept" },
    orderBy: { seq: "desc" },
  });
  if (!kept || kept.seq < (await firstKeptSeq(context))) return fromMeta(context, id, phoneNumberId, range);
  return fromArchive(context, kept, range).catch((failure: unknown) =>
    // For some days Meta has it too. After that, the archive's failure is the one to tell.
    fromMeta(context, id, phoneNumberId, range).catch(() => Promise.reject(failure)),
  );
}
