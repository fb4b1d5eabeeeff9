import type { Context } from "@/lib/access/context";
import { raiseAlert } from "@/lib/base/alerting/raise-alert";
import { after, HOUR } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import type { Services } from "@/lib/base/process/services";
import { findFeedingSource } from "@/lib/ingest/sources/read-sources";
import { MetaApp } from "./meta-app";
import { findConnection, getConnection, showConnection, type ConnectionRow } from "./read-connections";
import { refreshRoutes } from "./refresh-routes";
import type { Connection } from "./schemas";

export const CHECK_EVERY_MS = HOUR;

/** A route has drifted when Meta no longer sends the webhooks where the mode needs them. That is alerted once. */
async function alertOnDrift(
  services: Services,
  transaction: Transaction,
  connection: ConnectionRow,
): Promise<void> {
  const { id, workspaceId, displayPhoneNumber, phoneNumberId, routeError } = connection;
  const { route } = showConnection(services, connection);
  const hasDrifted = route.in_sync === false;
  if (routeError !== null || hasDrifted === (connection.driftedAt !== null)) return;
  const driftedAt = hasDrifted ? services.clock.now() : null;
  await transaction.connection.update({ where: { id, workspaceId }, data: { driftedAt } });
  if (!hasDrifted) return;
  await raiseAlert(transaction, {
    workspaceId,
    kind: "route_drifted",
    subjectId: id,
    number: displayPhoneNumber ?? phoneNumberId,
    expectedUrl: route.wanted_url,
    actualUrl: route.app_subscribed === false ? null : route.url_in_force,
  });
}

/** Asks Meta where it sends the webhooks of each number that has not been checked for an hour, an account at a time. */
export async function checkDueRoutes(services: Services): Promise<void> {
  const { db, clock } = services;
  const now = clock.now();
  const hasToken = { sealedAccessToken: { not: null } };
  const isDue = { nextCheckAt: { lte: now }, OR: [{ source: hasToken }, { workspace: hasToken }] };
  for (;;) {
    const first = await db.connection.findFirst({ where: isDue });
    if (!first) return;
    const { workspaceId, sourceId, wabaId } = first;
    const source = await findFeedingSource(db, workspaceId, sourceId);
    // Moving the time claims them, so that two runs at once do not both call Meta.
    const claimed = await db.connection.updateManyAndReturn({
      where: { workspaceId, sourceId, wabaId, nextCheckAt: { lte: now } },
      data: { nextCheckAt: after(now, CHECK_EVERY_MS) },
      select: { id: true },
    });
    const connections = await db.connection.findMany({
      where: { workspaceId, id: { in: claimed.map(({ id }) => id) } },
      include: { endpoint: true },
    });
    await refreshRoutes(services, new MetaApp(services, source), connections, (transaction, connection) =>
      alertOnDrift(services, transaction, connection),
    );
  }
}

/** Asks about one number now. That raises no alert, but can resolve one. */
export async function checkRoute(context: Context, id: string): Promise<Connection> {
  const { db, workspaceId } = context;
  const connection = await findConnection(db, workspaceId, id);
  const app = new MetaApp(context, await findFeedingSource(db, workspaceId, connection.sourceId));
  const failure = await refreshRoutes(context, app, [connection], async (transaction, saved) => {
    if (showConnection(context, saved).route.in_sync) await alertOnDrift(context, transaction, saved);
  });
  if (failure) throw failure;
  return getConnection(context, id);
}
