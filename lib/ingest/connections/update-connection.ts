import type { Context } from "@/lib/access/context";
import { refuseIfChanged } from "@/lib/base/changed-elsewhere";
import { findFeedingSource } from "@/lib/ingest/sources/read-sources";
import { commitMode, type ModeChange } from "./commit-mode";
import { verifyDirect, verifyForward } from "./destination";
import { holdConnection } from "./hold-connection";
import { MetaApp, type Callback } from "./meta-app";
import { directCallbackOf, NumberOverride } from "./number-override";
import { showConnection, type ConnectionRow } from "./read-connections";
import { failedReading, profileOf, readingOf, type Reading } from "./reading";
import { tellAccount } from "./refresh-routes";
import { foreignHeir, inheritedUrl, isSameUrl, type Levels } from "./route";
import type { ChangedConnection, EditConnectionInput } from "./schemas";
import { wantedMode } from "./wanted-mode";

/** The override to write: null to clear it, undefined to leave it alone. */
function overrideFor(
  before: ConnectionRow,
  { action, wanted }: ModeChange,
  levels: Levels,
  postern: Callback,
): Callback | null | undefined {
  if (wanted.mode === "direct") return wanted;
  if (before.mode === "direct") return foreignHeir(levels, postern.url) ? postern : null;
  if (isSameUrl(levels.numberOverride ?? inheritedUrl(levels), postern.url)) return undefined;
  if (isSameUrl(inheritedUrl(levels), postern.url)) return null;
  // Taking a number from whatever has the account's or the app's callback must be asked for.
  return action === "connection.repaired" ? postern : undefined;
}

async function subscribeAndRead(
  { clock }: Context,
  app: MetaApp,
  connection: ConnectionRow,
  { wanted }: ModeChange,
): Promise<Reading & Levels> {
  // Some webhooks name a number only as it is displayed, and in direct mode those must be recognised too.
  const needsProfile = wanted.mode === "direct" || connection.displayPhoneNumber === null;
  const profile = needsProfile ? await profileOf(app, connection) : undefined;
  const subscription = await app.ensureSubscribed(connection.wabaId);
  return {
    ...profile,
    ...readingOf(await app.readLevels(connection.phoneNumberId), subscription, clock.now()),
  };
}

/** Sets or clears the override that the change needs, reads it back, and only then commits the mode. */
async function changeAtMetaThenCommit(
  context: Context,
  before: ConnectionRow,
  change: ModeChange,
): Promise<ConnectionRow> {
  const { db, log, vault, workspaceId } = context;
  const commit = (reading: Reading): Promise<ConnectionRow> => commitMode(context, before, change, reading);
  // Meta calls Postern in both inbox and forward, so going between them need not wait for Meta to be well.
  const needsMeta =
    [before.mode, change.wanted.mode].includes("direct") || change.action === "connection.repaired";
  const source = await findFeedingSource(db, workspaceId, before.sourceId);
  if (!needsMeta && source.sealedAccessToken === null) return commit({});

  const app = new MetaApp(context, source);
  let reading: Reading & Levels;
  try {
    reading = await subscribeAndRead(context, app, before, change);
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

/** The destination is asked first, then Meta. Unless both agree, the mode stays as it was. */
export function updateConnection(
  context: Context,
  id: string,
  { expected, ...input }: EditConnectionInput,
  action: ModeChange["action"] = "connection.updated",
): Promise<ChangedConnection> {
  return holdConnection(context, id, async (before) => {
    const { mode, destination_url, format } = showConnection(context, before);
    refuseIfChanged({ mode, destination_url, format }, expected, input);
    const wanted = await wantedMode(context, before, input);
    if (wanted.mode === "direct") await verifyDirect(context, wanted);
    const forward =
      wanted.mode === "forward" ? await verifyForward(context, before, wanted.url, input) : undefined;
    const connection = await changeAtMetaThenCommit(context, before, { action, wanted, forward });
    if (connection.routeReadAt?.getTime() !== before.routeReadAt?.getTime())
      await tellAccount(context, connection);
    return { ...showConnection(context, connection), secret: forward?.secret };
  });
}

/** Makes Meta send the number's webhooks where its present mode needs them. */
export function repairConnection(context: Context, id: string): Promise<ChangedConnection> {
  return updateConnection(context, id, {}, "connection.repaired");
}
