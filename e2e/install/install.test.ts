import { execFile } from "node:child_process";
import { cpSync, existsSync, lstatSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { chromium } from "@playwright/test";
import { expect, onTestFinished, test } from "vitest";
import { runNode, temporaryFolder } from "@/e2e/support/command";
import { textMessage } from "@/e2e/support/meta-bodies";
import { startProduct } from "@/e2e/support/product";
import { startReceiver } from "@/e2e/support/receiver";
import { findChromium } from "@/e2e/support/tools";
import { packageRoot } from "@/lib/base/config/package";

const QUIETLY = ["--no-audit", "--no-fund", "--prefer-offline"];
const TYPED_RECEIVER = `
  import { verify } from "postern/receiver";
  const event = verify("", {}, "");
  if (event.type === "message.inbound") event.data.message.text?.body.trim();
  // @ts-expect-error
  if (event.type === "message.status") event.data.status.id.toFixed();`;

async function run(cwd: string, program: string, ...args: string[]) {
  const env = { ...process.env, NODE_ENV: undefined };
  return (await promisify(execFile)(program, args, { cwd, env })).stdout;
}

function workplace() {
  const { path, remove } = temporaryFolder();
  onTestFinished(remove);
  return (name: string) => {
    mkdirSync(join(path, name), { recursive: true });
    return join(path, name);
  };
}

function fileStates(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).map(
    (name) => `${name} ${lstatSync(join(folder, name)).mtimeMs}`,
  );
}

async function useConsole(url: string, admin: { email: string; password: string }) {
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    const page = await browser.newPage();
    const faults: string[] = [];
    page.on("pageerror", ({ message }) => faults.push(message));
    page.on("response", (answer) => {
      if (answer.status() === 404 || answer.status() >= 500) faults.push(answer.url());
    });
    await page.goto(`${url}/sign-in`);
    await page.getByLabel("Email").fill(admin.email);
    await page.getByLabel("Password", { exact: true }).fill(admin.password);
    await page.keyboard.press("Enter");
    await page.getByRole("link", { name: "Deliveries", exact: true }).click();
    await page.getByRole("table").getByText("message.inbound").waitFor();
    expect(faults).toEqual([]);
  } finally {
    await browser.close();
  }
}

/** Takes an event from Meta to a receiver and into the console, and looks for any file written elsewhere. */
async function expectWholeProduct(folder: (name: string) => string, installed: string, program: string) {
  const before = fileStates(installed);
  const elsewhere = folder("elsewhere");
  const env = { HOME: elsewhere, TMPDIR: elsewhere };
  const receiver = await startReceiver();
  onTestFinished(receiver.stop);
  const product = await startProduct({ program, dataDir: folder("data"), env });
  try {
    await product.api("POST", "/v1/webhooks", { url: receiver.url, event_types: ["message.inbound"] });
    expect(await product.ingest(await product.addSource(), textMessage())).toBe(200);
    await expect.poll(() => receiver.arrivals.length).toBe(1);
    await useConsole(product.url, product.admin);
    expect((await product.api("GET", "/v1/openapi.json")).status).toBe(200);
    for (const args of [["doctor"], ["backup", folder("backups")]]) {
      const command = runNode([program, ...args], { env: product.env, cwd: elsewhere });
      expect(await command.exited, command.output()).toBe(0);
    }
  } finally {
    await product.stop();
  }
  expect(fileStates(installed)).toEqual(before);
  expect(readdirSync(elsewhere)).toEqual([]);
}

test("the file from npm pack, installed globally", async () => {
  const folder = workplace();
  const [packed, prefix] = [folder("packed"), folder("global")];
  await run(packageRoot, "npm", "pack", "--silent", "--pack-destination", packed);
  await run(packed, "npm", "install", "--global", "--prefix", prefix, ...QUIETLY, ...readdirSync(packed));
  await expectWholeProduct(folder, prefix, join(prefix, "bin/postern"));
});

test("a git URL, installed into a project", async () => {
  const folder = workplace();
  const [repository, project] = [folder("repository"), folder("project")];
  // The working tree rather than the last commit, so that a change can be tried before it is committed.
  const files = await run(packageRoot, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of files.split("\0").filter((name) => name && existsSync(join(packageRoot, name))))
    cpSync(join(packageRoot, file), join(repository, file));
  await run(repository, "git", "init", "--quiet");
  await run(repository, "git", "add", ".");
  await run(
    repository,
    "git",
    "-c",
    "user.name=Test",
    "-c",
    "user.email=test@example.com",
    "commit",
    "-qm",
    "All",
  );

  writeFileSync(join(project, "package.json"), '{"type": "module"}');
  await run(project, "npm", "install", ...QUIETLY, `git+file://${repository}`);
  rmSync(repository, { recursive: true });
  await expectWholeProduct(folder, project, join(project, "node_modules/.bin/postern"));

  expect(await run(project, "node", "-p", 'typeof require("postern/receiver").verify')).toBe("function\n");
  writeFileSync(join(project, "typed.ts"), TYPED_RECEIVER);
  const tsc = join(packageRoot, "node_modules/.bin/tsc");
  await run(project, tsc, "--noEmit", "--strict", "--module", "nodenext", "typed.ts");
});
