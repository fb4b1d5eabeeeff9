import pg from "pg";
import { SECOND } from "@/lib/base/clock";
import type { Logger } from "@/lib/base/config/logger";
import { readOptions, type SessionSettings } from "./session-options";

/** What Postern's statements, and its reading of their rows, take for granted. */
const EVERY_SESSION: SessionSettings = {
  timezone: "UTC",
  datestyle: "ISO",
  client_encoding: "UTF8",
  default_transaction_isolation: "read committed",
  jit: "off",
};
/** The driver takes these from the URL too, and would send them at the start. */
const URL_LIMITS = ["statement_timeout", "lock_timeout", "idle_in_transaction_session_timeout"] as const;
/** How long a pool keeps a connection that it can spare, when that takes one of a pooler's places. */
const POOLER_TURN_MS = 250;

export interface SessionConfig extends pg.ClientConfig {
  /** Named in lower case. They win over the same settings in the URL. */
  settings?: SessionSettings;
}

/** What the driver keeps, and its types leave out. */
interface DriverState {
  /** The URL and the PG* variables, merged. */
  connectionParameters: Partial<Record<"options" | (typeof URL_LIMITS)[number], string>>;
  processID: number;
}

/**
 * A connection to PostgreSQL, with the user's settings and Postern's. All are set by a statement: sent at the
 * start, the URL's would replace Postern's, and PgBouncer would refuse or drop both.
 */
export class Session extends pg.Client {
  /** Whether a pooler stands between this and the server. Known once it is open. */
  isPooled = false;
  openedAt = 0;
  private readonly settings: SessionSettings;
  private readonly patienceMs: number | undefined;

  constructor({ settings, ...config }: SessionConfig = {}) {
    // The system's own delay would leave a dead connection that only listens unnoticed for two hours.
    super({ keepAlive: true, keepAliveInitialDelayMillis: 10 * SECOND, ...config });
    this.settings = { ...this.takeUsersSettings(), ...EVERY_SESSION, ...settings };
    this.patienceMs = config.connectionTimeoutMillis;
    // A connection that breaks between two statements fails the next one. Unheard, it would end the process.
    this.on("error", () => undefined);
  }

  override connect(): Promise<pg.Client>;
  override connect(callback: (error: Error) => void): void;
  override connect(callback?: (error: Error) => void): Promise<pg.Client> | void {
    const ready = this.open()
      .then(() => this.setUp())
      .then(
        () => this,
        (error: unknown) => {
          void this.end();
          throw error;
        },
      );
    if (!callback) return ready;
    ready.then(() => (callback as () => void)(), callback);
  }

  /** The first half of `connect`, which leaves the server's session as it was. */
  async open(): Promise<void> {
    await super.connect();
    // A pooler makes up the process id that it greets a client with.
    this.isPooled = (await this.serverPid()) !== (this as unknown as DriverState).processID;
    this.openedAt = performance.now();
  }

  async setUp(): Promise<void> {
    await this.query("SELECT set_config(key, value, false) FROM json_each_text($1)", [this.settings]);
  }

  /** A pooler lets a client in at once, and makes its first statement wait for a place. */
  async serverPid(): Promise<number | undefined> {
    const query = { text: "SELECT pg_backend_pid() AS pid", query_timeout: this.patienceMs };
    return (await this.query<{ pid: number }>(query)).rows[0]?.pid;
  }

  private takeUsersSettings(): SessionSettings {
    const parameters = (this as unknown as DriverState).connectionParameters;
    const { settings, rest } = readOptions(parameters.options ?? "");
    parameters.options = rest;
    for (const name of URL_LIMITS) {
      if (parameters[name]) settings[name] = parameters[name];
      parameters[name] = undefined;
    }
    return settings;
  }
}

/**
 * A pooler may have fewer places than all of Postern's pools could fill: PgBouncer's default is 20. Behind one, a
 * pool therefore keeps only its `min` connections and soon gives back the others, so that the pools take turns.
 */
export function openPool(log: Logger, config: pg.PoolConfig & SessionConfig): pg.Pool {
  const pool = new pg.Pool({ Client: Session, min: 1, connectionTimeoutMillis: 5 * SECOND, ...config });
  pool.on("error", (err) => log.warn({ err }, "An idle database connection was lost"));
  pool.on("release", (error, client) => {
    if (error || !(client instanceof Session) || !client.isPooled) return;
    pool.options.idleTimeoutMillis = POOLER_TURN_MS;
    const isSpare = pool.totalCount > (pool.options.min ?? 0);
    if (isSpare && performance.now() - client.openedAt > POOLER_TURN_MS) void client.end();
  });
  return pool;
}
