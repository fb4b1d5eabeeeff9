import type { Transaction } from "@/lib/base/db/database";
import type { Connection as ConnectionRow } from "@/lib/base/db/generated/client";
import type { SqlRunner } from "@/lib/base/db/sql";
import { PosternError } from "@/lib/base/errors";
import type { Services } from "@/lib/base/process/services";

export type KnownNumber = Pick<
  ConnectionRow,
  "id" | "sourceId" | "wabaId" | "phoneNumberId" | "displayPhoneNumber" | "directUrl"
>;

/**
 * What ingest knows of a workspace's numbers. It never expires: each commit, and each relay, checks `version`
 * against the log's head. A change is therefore obeyed by every process from the moment that it commits.
 */
export interface Modes {
  version: number;
  numbers: KnownNumber[];
  directById: Map<string, KnownNumber>;
  /** Every number with a connection, those first seen since included. */
  connectedIds: Set<string>;
}

function readModesVersion(db: SqlRunner, workspaceId: string): Promise<{ version: number }[]> {
  return db.$queryRaw`SELECT modes_version AS version FROM log_heads WHERE workspace_id = ${workspaceId}::uuid`;
}

function readNumbers(db: SqlRunner, workspaceId: string): Promise<KnownNumber[]> {
  return db.$queryRaw`
    SELECT id, source_id AS "sourceId", waba_id AS "wabaId", phone_number_id AS "phoneNumberId",
      display_phone_number AS "displayPhoneNumber", direct_url AS "directUrl"
    FROM connections WHERE workspace_id = ${workspaceId}::uuid`;
}

const CHANGED = "modes_changed";

function cacheOf(services: Services): Map<string, Promise<Modes>> {
  return services.shared("modes", () => new Map());
}

async function readVersion({ hotSql }: Services, workspaceId: string): Promise<number> {
  const [head] = await readModesVersion(hotSql, workspaceId);
  if (!head) throw new Error("The workspace has no log.");
  return head.version;
}

async function load(services: Services, workspaceId: string): Promise<Modes> {
  // The version first: one that is older than the numbers costs another load, a newer one would be believed.
  const version = await readVersion(services, workspaceId);
  const numbers = await readNumbers(services.hotSql, workspaceId);
  return {
    version,
    numbers,
    directById: new Map(
      numbers.flatMap((number) => (number.directUrl ? [[number.phoneNumberId, number]] : [])),
    ),
    connectedIds: new Set(numbers.map(({ phoneNumberId }) => phoneNumberId)),
  };
}

export function modesChanged(): PosternError {
  return new PosternError("unavailable", "The numbers' modes are changing. Send it again shortly.", {
    reason: CHANGED,
  });
}

export function isModesChanged(error: unknown): boolean {
  return error instanceof PosternError && error.details.reason === CHANGED;
}

const MAX_TRIES = 5;

/** Runs `work` again under newer modes whenever it finds that they have changed. */
export async function underModes(
  services: Services,
  workspaceId: string,
  work: (modes: Modes) => Promise<void>,
): Promise<void> {
  const cache = cacheOf(services);
  for (let tries = 1; ; tries++) {
    const loading = cache.get(workspaceId) ?? load(services, workspaceId);
    cache.set(workspaceId, loading);
    let modes: Modes | undefined;
    try {
      modes = await loading;
      return await work(modes);
    } catch (error) {
      if ((!modes || isModesChanged(error)) && cache.get(workspaceId) === loading) cache.delete(workspaceId);
      if (!isModesChanged(error) || tries === MAX_TRIES) throw error;
    }
  }
}

/** For a POST that has nothing to commit. */
export async function confirmModes(services: Services, workspaceId: string, modes: Modes): Promise<void> {
  if ((await readVersion(services, workspaceId)) !== modes.version) throw modesChanged();
}

/** It locks the log's head. Take it after any lock on an endpoint, and before writing a connection, as ingest does. */
export async function outdateModes(transaction: Transaction, workspaceId: string): Promise<void> {
  await transaction.logHead.update({ where: { workspaceId }, data: { modesVersion: { increment: 1 } } });
}
