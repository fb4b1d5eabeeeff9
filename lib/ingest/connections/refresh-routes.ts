import { isDeepStrictEqual } from "node:util";
import type { Transaction } from "@/lib/base/db/database";
import { graphFailureOf } from "@/lib/base/graph/failures";
import type { Services } from "@/lib/base/process/services";
import { lockHead } from "@/lib/log/store/head";
import { isBusy } from "./hold-connection";
import type { AccountSubscription, MetaApp } from "./meta-app";
import type { ConnectionRow } from "./read-connections";
import { failedReading, readingOf, type Reading } from "./reading";
import { saveConnection } from "./save-connection";

/** Runs in the transaction that saves a reading. */
export type OnSaved = (transaction: Transaction, connection: ConnectionRow) => Promise<void>;

async function saveReading(
  services: Services,
  asked: ConnectionRow,
  reading: Reading,
  onSaved: OnSaved | undefined,
): Promise<ConnectionRow | undefined> {
  const { id, workspaceId } = asked;
  const saved = await services.db.$transaction(async (transaction) => {
    await lockHead(transaction, workspaceId);
    const before = await transaction.connection.findUnique({
      where: { id, workspaceId },
      include: { endpoint: true },
    });
    // What was read beside a change may show that change half made. The change saves a reading of its own.
    const now = services.clock.now();
    if (!before || isBusy(before, now) || isBusy(asked, now) || before.updatedAt > asked.updatedAt)
      return undefined;
    const result = await saveConnection(transaction, services, before, reading);
    await onSaved?.(transaction, result.connection);
    return result;
  });
  saved?.wake();
  return saved?.connection;
}

/**
 * The subscription, the account's override and the app's callback are the same for all of an account's numbers, so what
 * was just read for one is saved for those that were read before it. That takes no call to Meta.
 */
export async function tellAccount(services: Services, read: ConnectionRow, onSaved?: OnSaved): Promise<void> {
  const { workspaceId, sourceId, wabaId, routeReadAt, isSubscribed, accountOverride, appCallback } = read;
  if (routeReadAt === null) return;
  const others = await services.db.connection.findMany({
    where: { workspaceId, sourceId, wabaId, routeReadAt: { lte: routeReadAt } },
    include: { endpoint: true },
  });
  const shared = { isSubscribed, accountOverride, appCallback };
  const differs = (other: ConnectionRow): boolean => !isDeepStrictEqual(other, { ...other, ...shared });
  for (const other of others.filter(differs)) await saveReading(services, other, shared, onSaved);
}

/** Reads and saves the routes of numbers of one account. Gives the first failure, which is saved too. */
export async function refreshRoutes(
  services: Services,
  app: MetaApp,
  connections: ConnectionRow[],
  onSaved?: OnSaved,
): Promise<unknown> {
  let subscription: AccountSubscription | undefined;
  let firstFailure: unknown;
  let accountFailure: Reading | undefined;

  async function read({ wabaId, phoneNumberId }: ConnectionRow): Promise<Reading> {
    try {
      subscription ??= await app.readSubscription(wabaId);
      return readingOf(await app.readLevels(phoneNumberId), subscription, services.clock.now());
    } catch (error) {
      firstFailure ??= error;
      // Any other failure would meet the next number too, and use up Meta's hourly allowance of calls.
      const isOfOneNumber = subscription && graphFailureOf(error)?.reason === "unknown_object";
      return isOfOneNumber ? failedReading(error) : (accountFailure = failedReading(error));
    }
  }

  let lastRead: ConnectionRow | undefined;
  for (const connection of connections) {
    const reading = accountFailure ?? (await read(connection));
    const saved = await saveReading(services, connection, reading, onSaved);
    if (saved && reading.routeReadAt) lastRead = saved;
  }
  if (lastRead) await tellAccount(services, lastRead, onSaved);
  return firstFailure;
}
