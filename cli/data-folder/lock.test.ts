import { expect, onTestFinished, test } from "vitest";
import { temporaryFolder } from "@/e2e/support/command";
import { tryLock } from "./lock";

test("of several that try at once, one gets the lock until it lets go", async () => {
  const folder = temporaryFolder();
  onTestFinished(folder.remove);
  const results = await Promise.all([1, 2, 3].map(() => tryLock(folder.path, "web")));
  const holders = results.filter((result) => result.held);
  expect(holders).toHaveLength(1);
  expect(await tryLock(folder.path, "web")).toEqual({ held: false, holderPid: process.pid });
  expect(await tryLock(folder.path, "worker")).toMatchObject({ held: true });

  holders[0].release();
  expect(await tryLock(folder.path, "web")).toMatchObject({ held: true });
});
