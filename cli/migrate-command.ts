import { readSettings } from "@/lib/base/config/settings";
import { migrateDatabase } from "@/lib/base/db/migrate";
import { print, type Output } from "./print";
import { withDatabase } from "./with-database";

export async function migrateCommand(output: Output): Promise<void> {
  const applied = await withDatabase(readSettings(process.env), migrateDatabase);
  const lines = [...applied.map((name) => `Applied ${name}.`), "The database is up to date."];
  print(output, { applied }, lines.join("\n"));
}
