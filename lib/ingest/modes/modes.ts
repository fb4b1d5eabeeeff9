import type { Transaction } from "@/lib/base/db/database";
import type { Connection as ConnectionRow } from "@/lib/base/db/generated/client";
import { sql, type SqlRunner } from "@/lib/base/db/sql";
import { PosternError } from "@/lib/base/errors";
import type { Services } from "@/lib/base/process/services";
import { lockHeads } from "@/lib/log/store/head";

export type KnownNumber = Pick<
  ConnectionRow,
  "id" | "workspaceId" | "sourceId" | "wabaId" | "phoneNumberId" | "displayPhoneNumber" | "directUrl"
>;

/**
 * What ingest knows of a workspace's numbers and clients. It never expires: each commit, and each relay, checks `version`
 * against the log's head. A change is therefore obeyed by every process from the moment that it commits.
 */
export interface Modes {
  workspaceId: string;
  version: number;
  numbers: KnownNumber[];
  directById: Map<string, KnownNumber>;
  /** Every number with a connection, those first seen since included. */
  connectedIds: Set<string>;
  /** The client of each account that has one. A client knows only its own. */
  clientOfAccount: Map<string, string>;
  /** The numbers of the workspace's clients, by id. Only the direct ones are sure to be there. */
  clientsNumbers: Map<string, KnownNumber>;
  clientsDirect: KnownNumber[];
}

function readModesVersion(db: SqlRunner, workspaceId: string): Promise<{ version: number }[]> {
  return db.$queryRaw`SELECT modes_version AS version FROM log_heads WHERE workspace_id = ${workspaceId}::uuid`;
}

/** Its clients' too. */
function readNumbers(db: SqlRunner, workspaceId: string): Promise<KnownNumber[]> {
  return db.$queryRaw`
    SELECT id, workspace_id AS "workspaceId", source_id AS "sourceId", waba_id AS "wabaId", phone_number_id AS "phoneNumberId",
      display_phone_number AS "displayPhoneNumber", direct_url AS "directUrl"
    FROM connections
    WHERE workspace_id = ANY (${workspaceId}::uuid || ARRAY(SELECT id FROM workspaces WHERE parent_id = ${workspaceId}::uuid))`;
}

function readAccounts(db: SqlRunner, workspaceId: string): Promise<{ wabaId: string; clientId: string }[]> {
  const accounts = sql`SELECT waba_id AS "wabaId", workspace_id AS "clientId" FROM client_accounts`;
  return db.$queryRaw`
    ${accounts} WHERE parent_id = ${workspaceId}::uuid UNION ALL ${accounts} WHERE workspace_id = ${workspaceId}::uuid`;
}

const CHANGED = "modes_changed";

function cacheOf(services: Services): Map<string, Promise<Modes>> {
  return services.shared("modes", () => new Map());
}

async function readVersion({ hotSql }: Services, workspaceId: string): Promise<number> {
  const [head] = await readModesVersion(hotSql, workspaceId);
  // It is a client that has been deleted, as its parent's modes will show.
  if (!head) throw modesChanged();
  return head.version;
}

async function load(services: Services, workspaceId: string): Promise<Modes> {
  // The version first: one that is older than the numbers costs another load, a newer one would be believed.
  const version = await readVersion(services, workspaceId);
  const [all, accounts] = await Promise.all([
    readNumbers(services.hotSql, workspaceId),
    readAccounts(services.hotSql, workspaceId),
  ]);
  const numbers = all.filter((number) => number.workspaceId === workspaceId);
  const ofClients = all.filter((number) => number.workspaceId !== workspaceId);
  return {
    workspaceId,
    version,
    numbers,
    clientOfAccount: new Map(accounts.map(({ wabaId, clientId }) => [wabaId, clientId])),
    clientsNumbers: new Map(ofClients.map((number) => [number.phoneNumberId, number])),
    clientsDirect: ofClients.filter(({ directUrl }) => directUrl !== null),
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
export async function confirmModes(services: Services, { workspaceId, version }: Modes): Promise<void> {
  if ((await readVersion(services, workspaceId)) !== version) throw modesChanged();
}

/**
 * It locks the log's head, and for a client its parent's too. Take it after any lock on an endpoint, and before
 * writing a connection, as ingest does.
 */
export async function outdateModes(transaction: Transaction, workspaceId: string): Promise<void> {
  const { parentId } = await transaction.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
  await outdateModesOf(transaction, parentId ?? workspaceId, parentId ? [workspaceId] : []);
}

export async function outdateModesOf(
  transaction: Transaction,
  parentId: string,
  clientIds: string[],
): Promise<void> {
  await lockHeads(transaction, clientIds);
  await transaction.logHead.updateMany({
    where: { workspaceId: { in: [parentId, ...clientIds] } },
    data: { modesVersion: { increment: 1 } },
  });
}
