import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "@/lib/base/clock";
import { Session } from "@/lib/base/db/session";
import type { Services } from "@/lib/base/process/services";

const CHANNEL = "log_grew";
/** Under load every commit has news, and a reader that has just found events looks again unasked, so notices thin out. */
const FIRST_PAUSE_MS = 10;
const LONGEST_PAUSE_MS = 160;
const RECONNECT_MS = SECOND;

/**
 * Tells the readers in every process that a workspace's log has grown. A notice is sent after its commit rather than
 * in it, since PostgreSQL makes commits that notify wait for one another. It can therefore be lost.
 */
export class Growth {
  private readonly listeners = new Map<string, () => void>();
  /** The workspaces that have grown since their last notice. */
  private readonly grown = new Set<string>();
  private isSending = false;
  private client: Session | undefined;

  constructor(private readonly services: Services) {}

  announce(workspaceId: string): void {
    this.listeners.get(workspaceId)?.();
    this.grown.add(workspaceId);
    // Later, so that the logs of one commit share a statement.
    if (!this.isSending) queueMicrotask(() => void this.send());
    this.isSending = true;
  }

  /** One listener for each workspace. The process holds a connection while it has any. Gives the way to stop. */
  listen(workspaceId: string, listener: () => void): () => void {
    this.listeners.set(workspaceId, listener);
    this.connect();
    return () => {
      this.listeners.delete(workspaceId);
      if (this.listeners.size > 0) return;
      void this.client?.end();
      this.client = undefined;
    };
  }

  private async send(): Promise<void> {
    const { hotSql, log } = this.services;
    for (
      let pauseMs = FIRST_PAUSE_MS;
      this.grown.size > 0;
      pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)
    ) {
      const workspaceIds = [...this.grown];
      this.grown.clear();
      await hotSql.$queryRaw`SELECT pg_notify(${CHANNEL}, id) FROM unnest(${workspaceIds}::text[]) id`.catch(
        (err: unknown) => log.debug({ err }, "Streams were not told of new events"),
      );
      await sleep(pauseMs, undefined, { ref: false });
    }
    this.isSending = false;
  }

  private connect(): void {
    if (this.client || this.listeners.size === 0) return;
    const client = new Session({ connectionString: this.services.config.databaseUrl });
    this.client = client;
    const reconnect = (err: unknown): void => {
      if (this.client !== client) return;
      this.services.log.debug({ err }, "Streams cannot hear of new events");
      this.client = undefined;
      void client.end();
      setTimeout(() => this.connect(), RECONNECT_MS).unref();
    };
    client.on("error", reconnect);
    client.on("notification", ({ payload = "" }) => this.listeners.get(payload)?.());
    client
      .connect()
      .then(() => client.query(`LISTEN ${CHANNEL}`))
      // Nothing was heard until now.
      .then(() => this.listeners.forEach((listener) => listener()), reconnect);
  }
}

export function growthOf(services: Services): Growth {
  return services.shared("growth of logs", (own) => new Growth(own));
}
