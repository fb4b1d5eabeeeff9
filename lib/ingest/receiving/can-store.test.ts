import { expect, test } from "vitest";
import { administer } from "@/e2e/support/database";
import { textMessage } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { canStore } from "./can-store";

const harness = sharedHarness();

test("a process whose commit the database could not serve is not ready, though a probe would pass", async () => {
  const { post } = await openPipeline(harness);
  const [refused, other] = [harness.addServices(), harness.addServices()];
  expect(await canStore(refused)).toBe(true);
  await administer(
    `CREATE FUNCTION over_quota() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
     CREATE TRIGGER over_quota BEFORE INSERT ON events EXECUTE FUNCTION over_quota()`,
    harness.services.config.databaseUrl,
  );
  expect(await post(textMessage(), { through: refused })).toBe(503);
  expect([await canStore(refused), await canStore(other)]).toEqual([false, true]);
});

test("a server that allows no temporary files is ready", async () => {
  const { databaseUrl } = harness.services.config;
  await administer(`ALTER DATABASE ${new URL(databaseUrl).pathname.slice(1)} SET temp_file_limit = 0`);
  expect(await canStore(harness.addServices())).toBe(true);
});
