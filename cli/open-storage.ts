import type { Environment, Settings } from "@/lib/base/config/settings";
import { secretKeyIn } from "./data-folder/secret-key";
import { openPrivateDatabase, type PrivateDatabase } from "./postgres/private-database";

export interface Storage {
  /** The variables that a process needs to use this database. */
  variables: Environment;
  close(): Promise<void>;
}

export async function openDatabaseOf(
  { databaseUrl, dataDir }: Settings,
  warn: (message: string) => void,
): Promise<PrivateDatabase> {
  return databaseUrl ? { url: databaseUrl, close: async () => {} } : openPrivateDatabase(dataDir, warn);
}

/** Settles the database and the secret key: the user's own where they are set, else the data folder's. */
export async function openStorage(settings: Settings, warn: (message: string) => void): Promise<Storage> {
  const secretKey = settings.secretKey ?? secretKeyIn(settings.dataDir);
  const database = await openDatabaseOf(settings, warn);
  return {
    variables: {
      DATABASE_URL: database.url,
      POSTERN_SECRET_KEY: secretKey,
      POSTERN_DATA_DIR: settings.dataDir,
    },
    close: database.close,
  };
}
