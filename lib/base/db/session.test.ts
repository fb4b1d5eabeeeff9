import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { administer, createTestDatabase } from "@/e2e/support/database";
import { createLogger } from "@/lib/base/config/logger";
import { withConnection } from "./connect";
import { openDatabase } from "./database";
import { examineDatabase } from "./examine";
import { isDatabaseOutage } from "./failures";
import { HotSql } from "./hot-sql";
import { readOptions } from "./session-options";
import { sql } from "./sql";

const log = createLogger("silent");
const database = await createTestDatabase();
afterAll(database.drop);
const withOptions = (options: string) => `${database.url}&options=${encodeURIComponent(options)}`;

test.each([
  ["", {}, ""],
  [
    "-c search_path=a,b  -cWork_Mem=8MB --lock-timeout=1s",
    { search_path: "a,b", work_mem: "8MB", lock_timeout: "1s" },
    "",
  ],
  [
    String.raw`-c search_path=a,\ b -c app.note=x=\\y -c app.none=`,
    { search_path: "a, b", "app.note": "x=\\y", "app.none": "" },
    "",
  ],
  ["endpoint=ep-1 -c jit=on -c log_connections=on", { jit: "on" }, "endpoint=ep-1 -c log_connections=on"],
])("reads the options %j", (options, settings, rest) => {
  expect(readOptions(options)).toEqual({ settings, rest });
});

test("every kind of connection has the user's settings, and its own where they clash", async () => {
  const options =
    "-c search_path=public,pg_catalog -c work_mem=7MB -c TimeZone=Asia/Tokyo -c statement_timeout=9s";
  const url = `${withOptions(options)}&lock_timeout=3000`;
  const [db, hotSql] = [openDatabase(url, log), new HotSql(url, log)];
  onTestFinished(async () => void (await Promise.all([db.$disconnect(), hotSql.close()])));
  const show = sql`SELECT current_setting('search_path') AS path, current_setting('work_mem') AS memory,
    current_setting('lock_timeout') AS locks, current_setting('TimeZone') AS zone,
    current_setting('statement_timeout') AS timeout, current_setting('enable_seqscan') AS scans`;
  const all = { path: "public,pg_catalog", memory: "7MB", locks: "3s", zone: "UTC" };

  expect(await db.$queryRaw(show)).toEqual([{ ...all, timeout: "9s", scans: "on" }]);
  expect(await hotSql.$queryRaw(show)).toEqual([{ ...all, timeout: "20s", scans: "off" }]);
  const upkeep = await withConnection(url, "read", (client) => client.query(show.text));
  expect(upkeep.rows).toEqual([{ ...all, timeout: "0", scans: "on" }]);
});

test("PGOPTIONS holds too", async () => {
  vi.stubEnv("PGOPTIONS", "-c work_mem=5MB");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { rows } = await withConnection(database.url, "read", (client) => client.query("SHOW work_mem"));
  expect(rows).toEqual([{ work_mem: "5MB" }]);
});

test.each([
  ["-c wrok_mem=1MB", /"wrok_mem".*correct the options in DATABASE_URL/],
  ["-c search_path=missing", /create the schema, or correct search_path/],
  ["-c search_path=bullmq,public", /in the schema public.*put it first/],
])("the options %j are refused with advice", async (options, advice) => {
  await expect(examineDatabase(withOptions(options))).rejects.toThrow(advice);
});

test("a database that is away at Prisma's first query is an outage, and is used once it is back", async () => {
  const late = await createTestDatabase();
  const name = new URL(late.url).pathname.slice(1);
  const db = openDatabase(late.url, log);
  onTestFinished(() => db.$disconnect().then(late.drop));
  await administer(`ALTER DATABASE ${name} ALLOW_CONNECTIONS false`);
  await expect(db.workspace.count()).rejects.toThrow("not currently accepting connections");
  await administer(`ALTER DATABASE ${name} ALLOW_CONNECTIONS true`);
  expect(await db.workspace.count()).toBe(0);

  const nowhere = openDatabase("postgresql://postern@localhost/db?host=/nowhere", log);
  await expect(nowhere.workspace.count()).rejects.toSatisfy(isDatabaseOutage);
});
