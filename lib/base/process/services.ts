import { systemClock, type Clock } from "@/lib/base/clock";
import { readConfig, type Config } from "@/lib/base/config/config";
import { createLogger, type Logger } from "@/lib/base/config/logger";
import { heldKeys } from "@/lib/base/config/secret-keys";
import { openDatabase, type Database } from "@/lib/base/db/database";
import { HotSql } from "@/lib/base/db/hot-sql";
import { systemResolver, type Resolver } from "@/lib/base/http/address-guard";
import { Outbound } from "@/lib/base/http/outbound";
import { followKeys } from "@/lib/base/keys/follow-keys";
import { Queues } from "@/lib/base/queue/queues";
import { Wakeups } from "@/lib/base/queue/wakeups";
import { Vault } from "@/lib/base/vault";
import { startTracing, type Tracing } from "./tracing";

/** Everything outside the process that an operation may use. */
export interface Services {
  config: Config;
  clock: Clock;
  log: Logger;
  db: Database;
  hotSql: HotSql;
  queues: Queues;
  wakeups: Wakeups;
  outbound: Outbound;
  vault: Vault;
  /** Only while traces are on. */
  tracing?: Tracing;
  /**
   * State kept once per process, such as a cache. A module's own variable would exist once per bundle.
   * `create` is given the process's services, whose log names no request.
   */
  shared<State>(name: string, create: (services: Services) => State): State;
  close(): Promise<void>;
}

export interface ServiceOverrides {
  clock?: Clock;
  resolver?: Resolver;
  log?: Logger;
}

export function createServices(config: Config, overrides: ServiceOverrides = {}): Services {
  const { clock = systemClock, resolver = systemResolver, log = createLogger(config.logLevel) } = overrides;
  const db = openDatabase(config.databaseUrl, log);
  const hotSql = new HotSql(config.databaseUrl, log);
  const queues = new Queues(config, log);
  const wakeups = new Wakeups(queues, clock, log);
  const outbound = new Outbound(config.allowedNetworks, resolver, config.proxy);
  const states = new Map<string, unknown>();
  const services: Services = {
    config,
    clock,
    log,
    db,
    hotSql,
    queues,
    wakeups,
    outbound,
    vault: new Vault(heldKeys(config)[0]),
    shared<State>(name: string, create: (services: Services) => State): State {
      if (!states.has(name)) states.set(name, create(services));
      return states.get(name) as State;
    },
    async close() {
      await wakeups.close();
      await Promise.all([queues.close(), outbound.close(), hotSql.close(), db.$disconnect()]);
    },
  };
  return services;
}

async function startServices(): Promise<Services> {
  const services = createServices(readConfig(process.env));
  const { config, log, close } = services;
  const tracing = config.tracesUrl ? await startTracing(config.tracesUrl, log) : undefined;
  const keys = await followKeys(services);
  return Object.assign(services, {
    tracing,
    close: () => Promise.all([keys.stop(), tracing?.close()]).then(close),
  });
}

// Next.js bundles its own copy of this module, and both copies must find the same pools.
const holder = globalThis as { posternServices?: Promise<Services> };

export function getServices(): Promise<Services> {
  return (holder.posternServices ??= startServices());
}

export async function closeServices(): Promise<void> {
  await (await holder.posternServices)?.close();
}
