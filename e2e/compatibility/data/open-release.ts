import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { administer } from "@/e2e/support/database";
import type { Release } from "../releases";
import { createInstallation, type Installation } from "./installation";
import type { Recording } from "./recording";
import { untilInboxIsCurrent } from "./until";

export const STORES = ["dump", "backup"] as const;
export type Store = (typeof STORES)[number];

async function load(installation: Installation, release: Release, store: Store, recording: Recording) {
  if (store === "backup") return installation.run("restore", release.path("backup"));
  await administer(release.text("dump"), installation.databaseUrl);
  mkdirSync(installation.dataDir, { mode: 0o700 });
  writeFileSync(join(installation.dataDir, "secret.key"), `${recording.secretKey}\n`, { mode: 0o600 });
}

function introduceToMeta({ graph }: Installation, { meta, source }: Recording) {
  graph.addApp({ id: meta.appId, accessToken: meta.accessToken, secret: source.secret });
  const account = graph.addAccount({ id: meta.wabaId });
  for (const id of [meta.inboxNumberId, meta.directNumberId]) graph.addNumber(account, { id });
}

/** What a release stored, ready to be started minutes after that release stopped by the product's clock. */
export async function installRelease(release: Release, store: Store) {
  const recording = release.json<Recording>("recording");
  const installation = await createInstallation({ recorded: recording.receiverPort });
  try {
    introduceToMeta(installation, recording);
    await installation.setClock(recording.opensAt);
    await load(installation, release, store, recording);
  } catch (error) {
    await installation.remove();
    throw error;
  }
  return installation;
}

/** Starts the present code on what a release stored. */
export async function openRelease(release: Release, store: Store) {
  const recording = release.json<Recording>("recording");
  const installation = await installRelease(release, store);
  const ownerOf = (workspaceId: string) =>
    installation.callerWith({ cookie: recording.ownerCookie, "postern-workspace": workspaceId });
  try {
    await installation.start();
    for (const id of recording.workspaceIds) await untilInboxIsCurrent(ownerOf(id));
  } catch (error) {
    await installation.remove();
    throw error;
  }
  return { ...installation, ownerOf };
}

export type OpenRelease = Awaited<ReturnType<typeof openRelease>>;
