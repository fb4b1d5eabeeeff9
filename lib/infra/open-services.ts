import { readConfig } from "./config";
import { migrateDatabase } from "./db/migrate";
import { getServices, type Services } from "./services";

/** This process's services, once the database is up to date. */
export async function openServices(): Promise<Services> {
  await migrateDatabase(readConfig(process.env).databaseUrl);
  return getServices();
}
