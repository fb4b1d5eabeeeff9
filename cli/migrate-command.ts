import { readSettings } from "@/lib/base/config/settings";
import { migrateDatabase } from "@/lib/base/db/migrate";
import { withDatabase } from "./postgres/open-database";
import { print, type Output } from "./system/print";

export async function migrateCommand(output: Output): Promise<void> {
  const applied = await withDatabase(readSettings(process.env), migrateDatabase);
  const lines = [...applied.map((name) => `Applied ${name}.`), "The database is up to date."];
  print(output, { applied }, lines.join("\n"));
}
