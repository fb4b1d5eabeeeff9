import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { postern, temporaryFolder } from "@/e2e/support/command";
import { freePort } from "@/e2e/support/free-port";
import { startReceiver } from "@/e2e/support/receiver";

/** What a refused start prints, which must be a single line. */
async function refusal(env: Record<string, string>, files: Record<string, string> = {}) {
  const folder = temporaryFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder.path, name), text);
  const start = postern(["start"], { cwd: folder.path, env: { PORT: String(await freePort()), ...env } });
  onTestFinished(() => start.stop().then(folder.remove));
  expect(await start.exited).toBe(1);
  expect(start.output()).toMatch(/^.+\.\n$/);
  return start.output();
}

test("a taken port", async () => {
  const other = await startReceiver();
  onTestFinished(other.stop);
  expect(await refusal({ PORT: String(other.port) })).toContain(`Port ${other.port} is already in use`);
});

test.each([
  ["DATABASE_URL", "postgresql"],
  ["REDIS_URL", "redis"],
])("an unreachable %s", async (name, protocol) => {
  const address = `127.0.0.1:${await freePort()}`;
  const sentence = await refusal({ [name]: `${protocol}://me:hunter2@${address}/0` });
  expect(sentence).toContain(name);
  expect(sentence).toContain(address);
  expect(sentence).not.toContain("hunter2");
});

test("a wrong setting in .env", async () => {
  const sentence = await refusal({}, { ".env": "POSTERN_RETRY_HORIZON=soon\n" });
  expect(sentence).toContain("POSTERN_RETRY_HORIZON must be a duration");
});

test("a data folder that is a file", async () => {
  expect(await refusal({ POSTERN_DATA_DIR: "taken" }, { taken: "" })).toContain("POSTERN_DATA_DIR");
});

test("a damaged key is not replaced", async () => {
  expect(await refusal({ POSTERN_DATA_DIR: "." }, { "secret.key": "" })).toContain("secret.key is damaged");
});

test("wrong usage exits with 2, and help with 0", async () => {
  const wrong = postern(["start", "--role", "cook"]);
  const help = postern(["--help"]);
  expect([await wrong.exited, await help.exited]).toEqual([2, 0]);
  expect(wrong.stderr()).toContain("web, worker");
  expect(help.stdout()).toMatch(/start[^]*send[^]*sink/);
});
