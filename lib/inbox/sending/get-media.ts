import { Readable } from "node:stream";
import { z } from "zod";
import { numberWithFile } from "@/lib/access/clients/client-files";
import type { Context } from "@/lib/access/context";
import type { Source as SourceRow } from "@/lib/base/db/generated/client";
import { PosternError } from "@/lib/base/errors";
import { graphFailureOf } from "@/lib/base/graph/failures";
import { partOfFile } from "@/lib/base/http/byte-range";
import { graphOf } from "@/lib/ingest/sources/graph-of-source";
import { feedingSources } from "@/lib/ingest/sources/read-sources";
import { findNumber } from "./find-number";

export interface Media {
  status: number;
  body: ReadableStream<Uint8Array>;
  headers: Record<string, string>;
}

/** Types that a browser only displays or plays. SVG is not one: it can hold a script. */
const SHOWN_INLINE = /^(image\/(jpeg|png|webp|gif)|audio\/(aac|amr|mpeg|mp4|ogg|opus)|video\/(mp4|3gpp))$/;
const KEPT_AS_DOWNLOAD = /^(application\/pdf|text\/plain)$/;

const locationSchema = z.object({ url: z.string(), mime_type: z.string().catch("") });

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

function noSuchMedia(): PosternError {
  return new PosternError(
    "not_found",
    "Meta has no such file for this workspace. It keeps a received file for 7 days.",
  );
}

async function sourcesToAsk(context: Context, phoneNumberId: string | undefined): Promise<SourceRow[]> {
  if (phoneNumberId !== undefined)
    return [(await findNumber(context, phoneNumberId, "phone_number_id")).source];
  const sources = await feedingSources(context.db, context.workspaceId);
  const withToken = sources.filter(({ sealedAccessToken }) => sealedAccessToken !== null);
  return withToken.length > 0 ? withToken : sources.slice(0, 1);
}

/** Streams a file from Meta with one of the workspace's own tokens. Nothing of it is kept. */
export async function getMedia(
  context: Context,
  id: string,
  askedNumberId: string | undefined,
  range: string | null,
): Promise<Media> {
  if (!/^\d{1,30}$/.test(id)) throw noSuchMedia();
  const phoneNumberId = context.side
    ? await numberWithFile(context.db, context.workspaceId, id)
    : askedNumberId;
  if (context.side && phoneNumberId === undefined) throw noSuchMedia();
  let failure: unknown = noSuchMedia();
  for (const source of await sourcesToAsk(context, phoneNumberId)) {
    const graph = graphOf(context, source);
    const location = await graph
      .get([id], locationSchema, phoneNumberId === undefined ? {} : { phone_number_id: phoneNumberId })
      .catch((error: unknown) => {
        const refusal = graphFailureOf(error);
        // An answer of 200 without a URL is about something other than a file.
        if (refusal?.reason !== "unknown_object" && refusal?.http_status !== 200) failure = error;
      });
    if (!location) continue;
    const file = await graph.download(location.url);
    // Meta does not promise to serve a range, so it is cut here.
    const { status, headers, body } = partOfFile(file.body, file.size, range);
    return {
      status,
      body: Readable.toWeb(body) as ReadableStream<Uint8Array>,
      headers: { ...headersFor(location.mime_type), ...headers },
    };
  }
  throw failure;
}
