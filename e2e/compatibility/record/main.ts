// Records the checkout as a release. CONTRIBUTING.md says when and how.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { requirePrograms } from "@/cli/postgres/programs";
import buildProduct from "@/e2e/support/build-product";
import { temporaryFolder } from "@/e2e/support/command";
import { administer } from "@/e2e/support/database";
import { freePort } from "@/e2e/support/free-port";
import startTestPostgres from "@/e2e/support/global-setup";
import { TOOLS_DIR } from "@/e2e/support/tools";
import { createInstallation } from "../data/installation";
import { openRelease } from "../data/open-release";
import type { Recording } from "../data/recording";
import { CLOCK_SCHEMA } from "../data/shifted-clock";
import { CHECKOUT, releaseIn, RELEASES_FOLDER, type Release } from "../releases";
import { describeSurface } from "../surface/describe-surface";
import { collectAnswers } from "./questions";
import { liveStory } from "./story";

const save = (path: string, content: string) => writeFileSync(path, gzipSync(content, { level: 9 }));

async function requireRowsInEveryTable(databaseUrl: string) {
  const tables = await administer("SELECT tablename FROM pg_tables WHERE schemaname = 'public'", databaseUrl);
  for (const { tablename } of tables) {
    const rows = await administer(`SELECT FROM "${tablename}" LIMIT 1`, databaseUrl);
    if (rows.length === 0) throw new Error(`The table ${tablename} is empty: have the story fill it.`);
  }
}

/** Plain statements that any supported PostgreSQL runs, without psql. */
async function dump(databaseUrl: string) {
  const server = realpathSync(join((await requirePrograms(TOOLS_DIR)).folder, "postgres"));
  const pgDump = join(dirname(server), "pg_dump");
  const options = [
    "--no-owner",
    "--no-privileges",
    "--rows-per-insert=1000",
    `--exclude-schema=${CLOCK_SCHEMA}`,
  ];
  const script = execFileSync(pgDump, [...options, databaseUrl], { encoding: "utf8", maxBuffer: Infinity });
  return script.replace(/^(\\(un)?restrict |SET transaction_timeout ).*\n/gm, "");
}

async function recordData(release: Release) {
  // Not one of the system's choosing, which the stand-in for Meta could be given in a later test.
  const installation = await createInstallation({ listenOn: await freePort() });
  try {
    // Before the clock is moved, so that no column's default is bound to the moved one.
    await installation.run("migrate");
    const recording = await liveStory(installation);
    await requireRowsInEveryTable(installation.databaseUrl);
    save(release.path("dump"), await dump(installation.databaseUrl));
    await installation.run("backup", release.path("backup"));
    save(release.path("recording"), JSON.stringify(recording));
  } finally {
    await installation.remove();
  }
}

async function recordAnswers(release: Release) {
  const opened = await openRelease(release, "dump");
  const answers = await collectAnswers(opened, release.json<Recording>("recording")).finally(opened.remove);
  save(release.path("answers"), JSON.stringify(answers));
}

const { version } = JSON.parse(readFileSync(join(CHECKOUT, "package.json"), "utf8"));
const destination = join(RELEASES_FOLDER, version);
if (existsSync(destination)) {
  console.error(`${version} is recorded already, and a recording never changes: raise the version first.`);
  process.exit(1);
}

buildProduct();
const stopPostgres = await startTestPostgres();
const draft = temporaryFolder();
try {
  const release = releaseIn(draft.path);
  await recordData(release);
  await recordAnswers(release);
  save(release.path("surface"), JSON.stringify(await describeSurface()));
  cpSync(draft.path, destination, { recursive: true });
  console.log(`Recorded ${version}. Run "npm test -- compatibility", and commit ${destination}.`);
} finally {
  draft.remove();
  await stopPostgres();
}
