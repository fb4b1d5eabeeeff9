import { counted } from "@/cli/print";
import type { Settings } from "@/lib/base/config/settings";
import type { DatabaseFacts } from "@/lib/base/db/examine";
import { failed, ok, warning, type Finding } from "./finding";

export function checkDatabase(facts: DatabaseFacts, { databaseUrl, dataDir }: Settings): Finding {
  const server = `PostgreSQL ${facts.version} ${databaseUrl ? "at DATABASE_URL" : `in ${dataDir}`}`;
  if (facts.isReadOnly) {
    return failed(`${server} is read-only.`, "Point DATABASE_URL to the primary server, not to a standby.");
  }
  if (facts.pendingMigrations > 0) {
    return warning(
      `${server} has ${counted(facts.pendingMigrations, "migration")} to come.`,
      'Run "postern migrate", or start Postern.',
    );
  }
  if (!facts.flushesCommits) {
    return warning(
      `${server} confirms commits before they are on disk, so a power cut can lose events.`,
      "Turn on its settings fsync and synchronous_commit.",
    );
  }
  return ok(`${server} is up to date.`);
}
