import { callApi, type ApiOptions } from "@/cli/remote/api-client";
import { print, printable, type Output } from "@/cli/system/print";
import { readSettings } from "@/lib/base/config/settings";
import type { Page } from "@/lib/base/pages";
import { STOP_SIGNALS } from "@/lib/base/process/run-process";
import { newSecret } from "@/lib/delivery/formats/format";
import type { Envelope } from "@/lib/log/events/schemas";
import { matchesEventType } from "@/lib/whatsapp/subscriptions";
import { bookmarkFile, readBookmark, saveBookmark } from "./bookmark";
import { followStream } from "./follow-stream";
import { forwardEvent } from "./forward-event";

export interface ListenOptions extends ApiOptions, Output {
  forwardTo: string;
  secret?: string;
  since?: number;
  types?: string[];
}

async function newestSeq(api: ApiOptions): Promise<number> {
  const { data } = await callApi<Page<Envelope>>(api, "/v1/events?limit=1&include_raw=false");
  return data[0]?.seq ?? 0;
}

export async function listenCommand(options: ListenOptions): Promise<void> {
  const { forwardTo, types = ["*"] } = options;
  const workspace = await callApi<{ id: string; name: string }>(options, "/v1/workspace");
  const file = bookmarkFile(readSettings(process.env).dataDir, workspace.id, forwardTo);
  const saved = readBookmark(file);
  const bookmark = {
    seq: options.since ?? saved?.seq ?? (await newestSeq(options)),
    secret: saved?.secret ?? newSecret(),
  };
  if (!saved) saveBookmark(file, bookmark);
  const target = { url: forwardTo, secret: options.secret ?? bookmark.secret };

  // An event is bookmarked only once it has been answered, so leaving at any moment skips none.
  for (const signal of STOP_SIGNALS) process.on(signal, () => process.exit(0));
  console.error(
    `Forwarding the events of ${printable(workspace.name)} after seq ${bookmark.seq} to ${forwardTo}`,
  );
  if (!options.secret) console.error(`They are signed with the secret ${target.secret}`);

  for await (const text of followStream(options, () => bookmark.seq)) {
    const event = JSON.parse(text) as Envelope;
    const { seq, id, type } = event;
    const isWanted = !event.erased && matchesEventType(types, type);
    const status = isWanted ? await forwardEvent(target, event, text) : undefined;
    bookmark.seq = seq;
    saveBookmark(file, bookmark);
    if (status)
      print(options, { seq, id, type, http_status: status }, printable(`${status}  ${seq}  ${type}  ${id}`));
  }
}
