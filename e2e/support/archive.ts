import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { handleApiRequest } from "@/lib/api/handlers/handle-request";
import { performNext } from "@/lib/base/outbox/outbox";
import { FETCH_NEW_FILE, FETCH_OLDER_FILE } from "@/lib/inbox/media/fetch-file";
import { mediaFollower } from "@/lib/inbox/media/follower";
import { followLogs } from "@/lib/log/follow/follow-logs";
import type { Harness } from "./harness";
import { openInbox } from "./inbox";
import { PHONE_NUMBER_ID, WABA_ID } from "./meta-bodies";
import { APP_SECRET } from "./pipeline";

/** Every file under a folder, by its path there. */
export function filesUnder(folder: string) {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  const paths = entries
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  return new Map(paths.map((path) => [relative(folder, path), readFileSync(path)]));
}

/** The members of a message with a file that the stand-in for Meta has. */
export function withFile(
  graph: Pick<Harness["graph"], "addMedia">,
  bytes: Buffer,
  type = "video",
  mimeType = "video/mp4",
) {
  const id = graph.addMedia(bytes, mimeType);
  const file = { id, mime_type: mimeType, sha256: createHash("sha256").update(bytes).digest("base64") };
  return { id, file, members: { type, text: undefined, [type]: file } };
}

/** Notes the new files, and makes every try that is due. */
export async function archiveDue({ services }: Harness) {
  await followLogs(services, mediaFollower);
  for (const kind of [FETCH_NEW_FILE, FETCH_OLDER_FILE]) while (await performNext(services, kind));
}

/** An inbox whose source has a token, and whose archive works only when the test says so. */
export async function openArchive(harness: Harness, { isOn = true } = {}) {
  const { graph, services } = harness;
  const inbox = await openInbox(harness);
  const app = graph.addApp({ secret: APP_SECRET });
  graph.addNumber(graph.addAccount({ id: WABA_ID }), { id: PHONE_NUMBER_ID });
  await inbox.api("PATCH", `/v1/sources/${inbox.source.id}`, { access_token: app.accessToken });
  const turn = (archive_media: boolean) => inbox.api("PATCH", "/v1/settings", { archive_media });
  if (isOn) await turn(true);
  return {
    ...inbox,
    app,
    turn,
    archive: () => archiveDue(harness),
    async download(id: string, more = {}) {
      const headers = { authorization: `Bearer ${inbox.key}`, ...more };
      const url = `${services.config.publicUrl}/v1/media/${id}`;
      const response = await handleApiRequest(services, new Request(url, { headers }));
      return {
        status: response.status,
        headers: response.headers,
        bytes: Buffer.from(await response.arrayBuffer()),
      };
    },
    /** As the inbox shows it. */
    stateOf: async (id: string) =>
      (await inbox.messages())
        .flatMap(({ archived_files = [] }) => archived_files)
        .find((file) => file.id === id),
    storage: async () => (await inbox.api("GET", "/v1/settings")).body.storage.media,
  };
}
