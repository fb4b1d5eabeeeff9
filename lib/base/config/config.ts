import { StartupError } from "@/lib/base/errors";
import { heldKeys } from "./secret-keys";
import { readSettings, type Environment, type Settings } from "./settings";

/** The settings of a web or worker process, for which the database and the key have been settled. */
export interface Config extends Settings {
  databaseUrl: string;
}

export function readConfig(environment: Environment): Config {
  const settings = readSettings(environment);
  const { databaseUrl } = settings;
  if (databaseUrl && heldKeys(settings).length > 0) return { ...settings, databaseUrl };
  throw new StartupError(
    `${databaseUrl ? "POSTERN_SECRET_KEY" : "DATABASE_URL"} must be set when Postern is not started by "postern start".`,
  );
}
