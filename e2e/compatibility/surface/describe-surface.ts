import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { posternResult } from "@/e2e/support/command";
import { CHECKOUT } from "../releases";
import { describeCommands, type CommandSurface } from "./describe-commands";
import { describeReceiver, type ReceiverSurface } from "./describe-receiver";
import { describeRunning } from "./describe-running";

/** All that a program may rely on. */
export interface Surface {
  openApi: any;
  /** Sentences that must stay true. Recordings hold them word for word, so their wording never changes. */
  facts: string[];
  commands: Record<string, CommandSurface>;
  receiver: ReceiverSurface;
  /** SHA-256 by name. */
  migrations: Record<string, string>;
}

const read = (path: string) => readFileSync(join(CHECKOUT, path), "utf8");

/** The settings that stop a command which would otherwise only look for a file, and find none. */
async function refusedAmong(env: Record<string, string>) {
  const { stderr } = await posternResult(["restore", "--check", "no-such-backup"], { env });
  return Object.keys(env).filter((name) => new RegExp(`\\b${name}\\b`).test(stderr));
}

/** A setting that is still listed but no longer read would let nonsense pass. */
async function settingFacts() {
  const examples = [...read(".env.example").matchAll(/^(?:# )?([A-Z][A-Z0-9_]+)="?(.*?)"?$/gm)];
  const names = examples.map(([, name]) => name!);
  const checked = await refusedAmong(Object.fromEntries(names.map((name) => [name, "?"])));
  return [
    ...names.map((name) => `${name} is a setting`),
    ...checked.map((name) => `a wrong value of ${name} is refused`),
  ];
}

async function packageFacts() {
  const { bin, exports } = JSON.parse(read("package.json"));
  const built = await import(pathToFileURL(join(CHECKOUT, exports["./receiver"].default)).href);
  return [
    ...Object.keys(bin).map((name) => `the package installs the command ${name}`),
    ...Object.keys(exports).map((path) => `the package exports ${path}`),
    ...Object.keys(built).map((name) => `the built postern/receiver exports ${name}`),
  ];
}

function describeMigrations() {
  const scriptOf = (name: string) => join(CHECKOUT, "prisma/migrations", name, "migration.sql");
  const names = readdirSync(join(CHECKOUT, "prisma/migrations")).filter((name) => existsSync(scriptOf(name)));
  return Object.fromEntries(
    names.map((name) => [
      name,
      createHash("sha256")
        .update(readFileSync(scriptOf(name)))
        .digest("hex"),
    ]),
  );
}

/** Describes the checkout as it is built. */
export async function describeSurface(): Promise<Surface> {
  const receiver = describeReceiver(join(CHECKOUT, "receiver/index.ts"));
  const [commands, settings, { openApi, facts }] = await Promise.all([
    describeCommands(),
    settingFacts(),
    describeRunning(),
  ]);
  return {
    openApi,
    facts: [...new Set([...facts, ...settings, ...(await packageFacts())])].sort(),
    commands,
    receiver,
    migrations: describeMigrations(),
  };
}
