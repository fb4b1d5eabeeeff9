import { readConfig } from "@/lib/base/config/config";
import { migrateDatabase } from "@/lib/base/db/migrate";
import { requireSameKey } from "@/lib/base/keys/keyring";
import { getServices, type Services } from "./services";

/** This process's services, once the database is up to date and the secret key is known to fit it. */
export async function openServices(): Promise<Services> {
  const config = readConfig(process.env);
  await migrateDatabase(config.databaseUrl);
  await requireSameKey(config);
  return getServices();
}
