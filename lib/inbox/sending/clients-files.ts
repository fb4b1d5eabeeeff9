import { numberWithFile, type ClientFile } from "@/lib/access/clients/client-files";
import type { Context } from "@/lib/access/context";
import { invalidField, PosternError } from "@/lib/base/errors";
import type { Loose } from "@/lib/log/messages/loose";
import { mediaIdsIn } from "@/lib/whatsapp/media-ids";

/** Graph also reads a string that holds JSON as the object, which would hide the file that it names. */
function hiddenObjectIn(request: Loose): string | undefined {
  const isHidden = ([key, value]: [string, unknown]): boolean =>
    key !== "biz_opaque_callback_data" && typeof value === "string" && /^\s*[{[]/.test(value);
  return Object.entries(request).find(isHidden)?.[0];
}

/**
 * With the source's token a client could send another's file to a phone of its own. It may send only those that it
 * has had before, unless it has its own token or the parent is sending. Gives the files that it may read from then on.
 */
export async function checkFilesToSend(
  { db, workspaceId, side }: Context,
  phoneNumberId: string,
  request: Loose,
): Promise<ClientFile[]> {
  const { parentId, sealedAccessToken } = await db.workspace.findUniqueOrThrow({
    where: { id: workspaceId },
  });
  if (parentId === null) return [];
  const files = mediaIdsIn(JSON.stringify(request)).map((mediaId) => ({
    workspaceId,
    phoneNumberId,
    mediaId,
  }));
  if (side === "parent" || sealedAccessToken !== null) return files;

  const hidden = hiddenObjectIn(request);
  if (hidden) throw invalidField(hidden, "Use an object, not JSON in a string.");
  for (const { mediaId } of files) {
    if (await numberWithFile(db, workspaceId, mediaId)) continue;
    throw new PosternError(
      "not_found",
      "This client has not received a file with that id. Send the file by its link.",
    );
  }
  return files;
}
