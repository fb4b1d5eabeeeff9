import type { Readable } from "node:stream";
import { z } from "zod";
import { numberWithFile } from "@/lib/access/clients/client-files";
import type { Context } from "@/lib/access/context";
import type { Source as SourceRow } from "@/lib/base/db/generated/client";
import { PosternError } from "@/lib/base/errors";
import { graphFailureOf } from "@/lib/base/graph/failures";
import { findNumber } from "@/lib/inbox/find-number";
import { graphOf } from "@/lib/ingest/sources/graph-of-source";
import { feedingSources } from "@/lib/ingest/sources/read-sources";
import { MEDIA_ID } from "@/lib/log/messages/files";

export interface FileAtMeta {
  /** The caller must read or destroy it. */
  body: Readable;
  mimeType: string;
  size: number | undefined;
  sha256: string | null;
}

const locationSchema = z.object({
  url: z.string(),
  mime_type: z.string().catch(""),
  sha256: z.string().nullable().catch(null),
  file_size: z.coerce.number().int().positive().optional().catch(undefined),
});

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

/** Begins a download with one of the workspace's own tokens. It asks for a new URL, since one lasts five minutes. */
export async function openAtMeta(
  context: Context,
  id: string,
  askedNumberId: string | undefined,
): Promise<FileAtMeta> {
  if (!MEDIA_ID.test(id)) throw noSuchMedia();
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
    const { body, size = location.file_size } = await graph.download(location.url);
    return { body, size, mimeType: location.mime_type, sha256: location.sha256 };
  }
  throw failure;
}
