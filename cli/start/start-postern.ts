import { generatedKeyIn } from "@/cli/data-folder/secret-key";
import { openDatabaseOf } from "@/cli/postgres/open-database";
import { heldKeys, keyFileIn } from "@/lib/base/config/secret-keys";
import { readSettings, type Environment, type Settings } from "@/lib/base/config/settings";
import { claimRole, requireFreePort, requireRedis } from "./checks";
import type { Role } from "./roles";
import { supervise } from "./supervise";

export interface RunningPostern {
  settings: Settings;
  setupUrl: string | undefined;
  stop(): Promise<void>;
}

const warn = (message: string): void => console.error(message);

/** Brings up the database and the given roles, and resolves once all are ready. */
export async function startPostern(
  given: Environment,
  roles: readonly Role[],
  dev = false,
): Promise<RunningPostern> {
  const settings = readSettings(given);
  const undo: (() => unknown)[] = [];
  const stop = async (): Promise<void> => {
    for (const step of undo.splice(0).reverse()) await step();
  };

  try {
    if (!settings.databaseUrl) for (const role of roles) undo.push(await claimRole(settings.dataDir, role));
    if (roles.includes("web")) await requireFreePort(settings);
    if (settings.redisUrl) await requireRedis(settings.redisUrl, warn);
    // The processes read a generated key themselves, since it can change while this runs.
    if (heldKeys(settings).length === 0) generatedKeyIn(keyFileIn(settings.dataDir));
    const database = await openDatabaseOf(settings, warn);
    undo.push(database.close);

    const environment = {
      ...given,
      DATABASE_URL: database.url,
      POSTERN_DATA_DIR: settings.dataDir,
      NODE_ENV: dev ? "development" : "production",
      NEXT_TELEMETRY_DISABLED: "1",
      // Stops Next.js from reading a .env of its own, by other rules and from the package's folder.
      __NEXT_PROCESSED_ENV: "true",
    };
    const processes = roles.map((role) =>
      supervise(role, {
        environment,
        watch: dev,
        lowPriority: role === "worker" && roles.includes("web"),
        warn,
      }),
    );
    undo.push(() => Promise.all(processes.map((child) => child.stop())));
    const reports = await Promise.all(processes.map((child) => child.ready));
    return { settings, setupUrl: reports.find((report) => report.setupUrl)?.setupUrl, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
