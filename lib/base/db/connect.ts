import pg from "pg";
import { SECOND } from "@/lib/base/clock";
import { certificateAdvice } from "@/lib/base/config/certificate-advice";
import { StartupError } from "@/lib/base/errors";
import { Session } from "./session";

export const OLDEST_POSTGRES = 15;

/** SQL_ASCII passes bytes through unchanged. */
const ENCODINGS = ["UTF8", "SQL_ASCII"];

const ADVICE: [message: RegExp, advice: string][] = [
  [/does not support SSL/, "turn on TLS at the server, or remove sslmode and sslrootcert from DATABASE_URL"],
  [/no encryption$|SSL required/, "add sslmode=verify-full to DATABASE_URL if the server takes only TLS"],
  [
    /unsupported startup parameter/,
    "keep only settings, written -c name=value, in the options of DATABASE_URL",
  ],
  [/^Query read timeout/, "if that is a pooler, it has no connection free, so raise its default_pool_size"],
];

function adviceFor(error: Error): string {
  return (
    certificateAdvice(error, "DATABASE_URL") ??
    ADVICE.find(([message]) => message.test(error.message))?.[1] ??
    "check DATABASE_URL and that the server is running"
  );
}

async function open(databaseUrl: string): Promise<Session> {
  let session: Session | undefined;
  try {
    session = new Session({
      connectionString: databaseUrl,
      connectionTimeoutMillis: 10 * SECOND,
      // A hosted server's limit suits requests, not an index build or a copy of every row.
      settings: { statement_timeout: 0 },
    });
    await session.open();
    return session;
  } catch (error) {
    await session?.end();
    const { message, code } = error as NodeJS.ErrnoException;
    const where = session ? ` at ${session.host}:${session.port}` : "";
    throw new StartupError(
      `Cannot connect to PostgreSQL${where} (${message || code}): ${adviceFor(error as Error)}.`,
    );
  }
}

const POOLING_ROUNDS = 5;

/**
 * A pooler tells its mode only to its administrator, so it is watched. In session mode, two clients each keep a
 * server process to themselves. Otherwise they share one, or are moved about.
 */
async function requireSessionPooling(session: Session, databaseUrl: string): Promise<void> {
  const other = await open(databaseUrl);
  try {
    const [own, others] = [new Set<unknown>(), new Set<unknown>()];
    for (let round = 0; round < POOLING_ROUNDS; round++) {
      // Twice each, or a pooler that deals out two processes in turn would pass.
      own.add(await session.serverPid()).add(await session.serverPid());
      others.add(await other.serverPid()).add(await other.serverPid());
    }
    if (own.size === 1 && others.size === 1 && new Set([...own, ...others]).size === 2) return;
  } finally {
    await other.end();
  }
  throw new StartupError(
    "DATABASE_URL points to a pooler in transaction or statement mode, which loses Postern's locks, settings and notices: set its pool_mode to session, or point DATABASE_URL to PostgreSQL itself.",
  );
}

async function setUp(session: Session): Promise<void> {
  await session.setUp().catch((error: unknown) => {
    if (!(error instanceof pg.DatabaseError)) throw error;
    throw new StartupError(
      `PostgreSQL refuses a setting (${error.message}): correct the options in DATABASE_URL or PGOPTIONS.`,
    );
  });
}

async function requireSupportedServer(client: pg.Client): Promise<void> {
  const { rows } = await client.query<{ major: number; encoding: string; schema: string | null }>(
    `SELECT current_setting('server_version_num')::int / 10000 AS major,
       current_setting('server_encoding') AS encoding, current_schema() AS schema`,
  );
  const { major = 0, encoding = "", schema } = rows[0] ?? {};
  if (major < OLDEST_POSTGRES) {
    throw new StartupError(
      `DATABASE_URL points to PostgreSQL ${major}, and Postern needs ${OLDEST_POSTGRES} or newer.`,
    );
  }
  if (!ENCODINGS.includes(encoding)) {
    throw new StartupError(
      `DATABASE_URL points to a database in ${encoding}, which cannot hold every message. Create one with ENCODING 'UTF8'.`,
    );
  }
  if (!schema) {
    throw new StartupError(
      "The search_path names no schema that the user in DATABASE_URL can use: create the schema, or correct search_path.",
    );
  }
}

/** A connection for one job of upkeep. If the server refuses a statement, "The database could not be {done}". */
export async function withConnection<Result>(
  databaseUrl: string,
  done: string,
  work: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  const client = await open(databaseUrl);
  try {
    // First, so that no setting is left behind in a session that others share.
    if (client.isPooled) await requireSessionPooling(client, databaseUrl);
    await setUp(client);
    await requireSupportedServer(client);
    return await work(client);
  } catch (error) {
    if (!(error instanceof pg.DatabaseError)) throw error;
    throw new StartupError(`The database could not be ${done}: ${error.message}.`);
  } finally {
    await client.end();
  }
}

export async function hasTable(client: pg.Client, name: string): Promise<boolean> {
  return (await client.query("SELECT WHERE to_regclass($1) IS NOT NULL", [name])).rowCount === 1;
}
