import { migrateDatabase } from "@/lib/infra/db/migrate";
import { readSettings } from "@/lib/infra/settings";
import { type Output, print } from "./print";
import { withDatabase } from "./with-database";

export async function migrateCommand(output: Output): Promise<void> {
  const applied = await withDatabase(readSettings(process.env), migrateDatabase);
  const lines = [...applied.map((name) => `Applied ${name}.`), "The database is up to date."];
  print(output, { applied }, lines.join("\n"));
}
