import pg from "pg";
import { SECOND } from "@/lib/base/clock";
import { StartupError } from "@/lib/base/errors";

export const OLDEST_POSTGRES = 15;

/** SQL_ASCII passes bytes through unchanged. */
const ENCODINGS = ["UTF8", "SQL_ASCII"];

async function connect(databaseUrl: string): Promise<pg.Client> {
  const client = new pg.Client({ connectionString: databaseUrl, connectionTimeoutMillis: 10 * SECOND });
  // A lost connection also fails the next query, which reports it.
  client.on("error", () => {});
  try {
    await client.connect();
    return client;
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    throw new StartupError(
      `Cannot connect to PostgreSQL at ${client.host}:${client.port} (${message || code}): check DATABASE_URL and that the server is running.`,
    );
  }
}

async function requireSupportedServer(client: pg.Client): Promise<void> {
  const { rows } = await client.query<{ major: number; encoding: string }>(
    "SELECT current_setting('server_version_num')::int / 10000 AS major, current_setting('server_encoding') AS encoding",
  );
  const { major = 0, encoding = "" } = rows[0] ?? {};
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
}

/** A connection for one job of upkeep. If the server refuses a statement, "The database could not be {done}". */
export async function withConnection<Result>(
  databaseUrl: string,
  done: string,
  work: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  const client = await connect(databaseUrl);
  try {
    await requireSupportedServer(client);
    // A hosted server's limit suits requests, not an index build or a copy of every row.
    await client.query("SET statement_timeout = 0");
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
