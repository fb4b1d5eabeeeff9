import { readFileSync } from "node:fs";
import { counted, printable } from "@/cli/system/print";
import type { Environment } from "@/lib/base/config/settings";
import { StartupError } from "@/lib/base/errors";
import { startEngine } from "@/lib/delivery/transforms/run-code";
import { CLIENTS, KINDS, SETTINGS, type Kind } from "./kinds";
import { mistakeAt, readEntry, unknownKey, type Entry, type Reading } from "./read-entry";
import { locate, parseYaml, type Mistake, type Written } from "./yaml-tree";

/** What the file wants of one workspace, be it the parent or a client. */
export interface Contents {
  settings?: Entry;
  lists: Map<Kind, Entry[]>;
}

export interface Configuration extends Contents {
  /** Undefined where the file has no such list, not even an empty one. */
  clients?: (Entry & Contents)[];
}

const CONTENT_KEYS = ["settings", ...KINDS.map(({ key }) => key)];
const MAX_MISTAKES_SHOWN = 100;

/** What many clients share through an anchor is reported once, at the anchor. */
export function refuseMistakes(file: string, mistakes: Mistake[]): void {
  if (mistakes.length === 0) return;
  const inOrder = mistakes.toSorted((left, right) => left.line - right.line);
  const lines = [...new Set(inOrder.map(({ line, message }) => printable(`${file}:${line}: ${message}`)))];
  const total = `${counted(lines.length, "mistake")}. Nothing was changed.`;
  throw new StartupError([...lines.slice(0, MAX_MISTAKES_SHOWN), total].join("\n"));
}

function partOf(map: Written, key: string): Written | undefined {
  const part = (map.value as Map<string, Written>).get(key);
  return part?.value === null ? undefined : part;
}

function isMapOfFields(written: Written, what: string, { mistakes }: Reading): boolean {
  if (written.value instanceof Map) return true;
  mistakes.push({ line: written.line, message: `Write ${what} as fields, such as "name: value".` });
  return false;
}

function readList(kind: Kind, owner: Written, reading: Reading, nestedKeys?: string[]): Entry[] {
  const { mistakes } = reading;
  const items = partOf(owner, kind.key)?.value ?? [];
  if (!Array.isArray(items)) {
    mistakes.push(mistakeAt(owner, [kind.key], 'Use a list, whose items each begin with "- ".'));
    return [];
  }
  const firstLines = new Map<unknown, number>();
  return items
    .filter((item) => isMapOfFields(item, `each ${kind.noun}`, reading))
    .map((item) => {
      const entry = readEntry(kind, item, reading, nestedKeys);
      const id = entry.fields.external_id;
      const refuse = (message: string): number =>
        mistakes.push({ line: item.line, message: `external_id: ${message}` });
      if (!partOf(item, "external_id")) refuse(`Give each ${kind.noun} one, by which the next run finds it.`);
      else if (id && firstLines.has(id))
        refuse(`The ${kind.noun} at line ${firstLines.get(id)} has this one too.`);
      else firstLines.set(id, item.line);
      return entry;
    });
}

function readContents(owner: Written, reading: Reading): Contents {
  const settings = partOf(owner, "settings");
  const hasSettings = settings && isMapOfFields(settings, "the settings", reading);
  return {
    settings: hasSettings ? readEntry(SETTINGS, settings, reading) : undefined,
    lists: new Map(KINDS.map((kind) => [kind, readList(kind, owner, reading)])),
  };
}

function refuseForClients({ lists }: Contents, { mistakes }: Reading): void {
  for (const { fields, written } of [...lists.values()].flat())
    if (fields.for_clients) mistakes.push(mistakeAt(written, ["for_clients"], "A client has no clients."));
}

function readClients(root: Written, reading: Reading): (Entry & Contents)[] {
  const holders = new Map<string, Entry>();
  return readList(CLIENTS, root, reading, CONTENT_KEYS).map((client) => {
    for (const [index, account] of ((client.fields.waba_ids ?? []) as string[]).entries()) {
      const holder = holders.get(account) ?? client;
      holders.set(account, holder);
      if (holder === client) continue;
      const message = `The client at line ${holder.written.line} has the account ${account} too.`;
      reading.mistakes.push(mistakeAt(client.written, ["waba_ids", index], message));
    }
    const contents = readContents(client.written, reading);
    refuseForClients(contents, reading);
    return { ...client, ...contents };
  });
}

function readRoot(root: Written, reading: Reading, isForClient: boolean): Configuration {
  const known = [...CONTENT_KEYS, CLIENTS.key];
  for (const key of (root.value as Map<string, Written>).keys())
    if (!known.includes(key) && !key.startsWith("x-")) reading.mistakes.push(unknownKey(root, key, known));
  const contents = readContents(root, reading);
  const clients = partOf(root, CLIENTS.key) && readClients(root, reading);
  if (isForClient) refuseForClients(contents, reading);
  if (isForClient && clients?.length)
    reading.mistakes.push({ line: locate(root, [CLIENTS.key]).line, message: "A client has no clients." });
  return { ...contents, clients };
}

function textOf(file: string): string {
  const bytes = readFileSync(file === "-" ? 0 : file);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw new StartupError(`${file} is not UTF-8. Save it as that.`);
  }
}

/** Checks all that can be checked without Postern, and throws with every mistake and its line. */
export async function readConfiguration(
  file: string,
  environment: Environment,
  { isForClient = false } = {},
): Promise<Configuration> {
  const { root, mistakes } = parseYaml(textOf(file));
  refuseMistakes(file, mistakes);
  if (!(root?.value instanceof Map)) {
    const keys = [...CONTENT_KEYS, CLIENTS.key].join(", ");
    throw new StartupError(`${file}:${root?.line}: Give any of ${keys}, as "postern pull" does.`);
  }
  const runCode = await startEngine();
  const configuration = readRoot(root, { environment, runCode, compiled: new Map(), mistakes }, isForClient);
  refuseMistakes(file, mistakes);
  return configuration;
}
