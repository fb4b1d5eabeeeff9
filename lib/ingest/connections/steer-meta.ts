import type { Context } from "@/lib/access/context";
import { findSource } from "@/lib/ingest/sources/get-source";
import { commitMode, type ModeChange } from "./commit-mode";
import { MetaApp, type Callback } from "./meta-app";
import { directCallbackOf, NumberOverride } from "./number-override";
import { failedReading, profileOf, readingOf, type Reading } from "./reading";
import { inheritedUrl, isSameUrl, type Levels } from "./route";
import type { ConnectionRow } from "./show-connection";

/** The override to write: null to clear it, undefined to leave it alone. */
function overrideFor(
  before: ConnectionRow,
  { action, wanted }: ModeChange,
  levels: Levels,
  postern: Callback,
): Callback | null | undefined {
  if (wanted.mode === "direct") return wanted;
  if (before.mode === "direct") return null;
  if (isSameUrl(levels.numberOverride ?? inheritedUrl(levels), postern.url)) return undefined;
  if (isSameUrl(inheritedUrl(levels), postern.url)) return null;
  // Taking a number from whatever has the account's or the app's callback must be asked for.
  return action === "connection.repaired" ? postern : undefined;
}

async function read(
  { clock }: Context,
  app: MetaApp,
  connection: ConnectionRow,
  { wanted }: ModeChange,
): Promise<Reading & Levels> {
  // Some fields name a direct number only by its display number.
  const needsProfile = wanted.mode === "direct" || connection.displayPhoneNumber === null;
  const profile = needsProfile ? await profileOf(app, connection) : undefined;
  const subscription = await app.ensureSubscribed(connection.wabaId);
  return {
    ...profile,
    ...readingOf(await app.readLevels(connection.phoneNumberId), subscription, clock.now()),
  };
}

/** Sets or clears the override that the change needs, reads it back, and only then commits the mode. */
export async function steerMetaAndCommit(
  context: Context,
  before: ConnectionRow,
  change: ModeChange,
): Promise<ConnectionRow> {
  const { db, log, vault, workspaceId } = context;
  const commit = (reading: Reading): Promise<ConnectionRow> => commitMode(context, before, change, reading);
  // Meta calls Postern in both inbox and forward, so going between them need not wait for Meta to be well.
  const needsMeta =
    [before.mode, change.wanted.mode].includes("direct") || change.action === "connection.repaired";
  const source = await findSource(db, workspaceId, before.sourceId);
  if (!needsMeta && source.sealedAccessToken === null) return commit({});

  const app = new MetaApp(context, source);
  let reading: Reading & Levels;
  try {
    reading = await read(context, app, before, change);
  } catch (error) {
    if (needsMeta) throw error;
    return commit(failedReading(error));
  }
  const wantedOverride = overrideFor(before, change, reading, app.postern);
  if (wantedOverride === undefined) return commit(reading);

  const override = new NumberOverride(app, before.phoneNumberId, reading);
  try {
    return await commit({ ...reading, ...(await override.change(wantedOverride)) });
  } catch (error) {
    await override.undo([directCallbackOf(vault, before), app.postern]).catch(async (err: unknown) => {
      log.warn({ err, connection_id: before.id }, "An override could not be put back");
      await db.connection.update({
        where: { id: before.id, workspaceId },
        data: { nextCheckAt: new Date(0) },
      });
    });
    throw error;
  }
}
