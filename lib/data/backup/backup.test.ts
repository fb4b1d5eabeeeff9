import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { createWriteStream, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Writable } from "node:stream";
import { gunzipSync, gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { filesUnder, openArchive, withFile } from "@/e2e/support/archive";
import { temporaryFolder } from "@/e2e/support/command";
import { administer, createTestDatabase } from "@/e2e/support/database";
import { manyMessages, messageItem, messagesBody } from "@/e2e/support/meta-bodies";
import { said } from "@/e2e/support/people-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import "@/e2e/support/tools";
import { withConnection } from "@/lib/base/db/connect";
import { migrateDatabase } from "@/lib/base/db/migrate";
import { applyMigration, bundledMigrations } from "@/lib/base/db/migrations";
import { folderStore, mediaFolderIn } from "@/lib/base/files/folder";
import { markErased } from "@/lib/log/store/erased-messages";
import { decrypterFor, encrypterFor } from "./encryption";
import { checkBackup, restoreBackup } from "./restore-backup";
import { listTables } from "./tables";
import { writeBackup } from "./write-backup";

const harness = sharedHarness();
const folder = temporaryFolder();
afterAll(folder.remove);
let files = 0;
const newFile = () => join(folder.path, String(files++));

async function backUp(url = harness.services.config.databaseUrl, options = {}) {
  const file = newFile();
  await writeBackup(url, () => null, createWriteStream(file), options);
  return file;
}

async function emptyDatabase() {
  const { url, drop } = await createTestDatabase({ migrated: false });
  onTestFinished(drop);
  return url;
}

async function restore(url: string, path: string, options = {}) {
  const file = { path, ...options };
  await restoreBackup(url, file, await checkBackup(file), () => {});
}

function contentOf(url: string) {
  return withConnection(url, "read", async (client) => {
    const read = async (query: string) => (await client.query(query)).rows;
    const content: Record<string, unknown> = {
      indexes: await read("SELECT indexname FROM pg_indexes WHERE schemaname = 'public' ORDER BY 1"),
      constraints: await read("SELECT conname, convalidated FROM pg_constraint ORDER BY 1"),
      triggers: await read("SELECT tgname, tgenabled FROM pg_trigger WHERE NOT tgisinternal ORDER BY 1"),
      sequences: await read(
        "SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = 'public' ORDER BY 1",
      ),
    };
    for (const { name } of await listTables(client))
      content[name] = await read(`SELECT md5(t::text) FROM "${name}" t ORDER BY 1`);
    return content;
  });
}

let good: Buffer;
beforeAll(async () => {
  await harness.addWorkspace();
  good = readFileSync(await backUp());
});

function fileOf(bytes: Buffer | string) {
  const file = newFile();
  writeFileSync(file, bytes);
  return file;
}

const edited = (from: string | RegExp, to: string) => gzipSync(gunzipSync(good).toString().replace(from, to));

test("every row, index, constraint and trigger comes back as it was", async () => {
  const pipeline = await openPipeline(harness);
  const awkward = 'NULL \\N \\x00 "quoted" {a,b}\r\n\u2028 é 😀';
  await pipeline.addEndpoint({ description: awkward });
  await pipeline.post(messagesBody({ messages: [messageItem({ text: `${awkward} \u0000 \ud83d` })] }));
  await pipeline.post(Buffer.from(Array.from({ length: 3 * 1024 * 1024 }, (_, index) => index % 256)));
  await pipeline.post(manyMessages(300));
  const { db, vault } = harness.services;
  await markErased(db, vault, pipeline.id, [{ wamid: "wamid.erased", personIds: [], isReceipt: false }]);

  const url = await emptyDatabase();
  await restore(url, await backUp());
  const restored = await contentOf(url);
  expect(restored.events).toHaveLength(302);
  expect(restored).toEqual(await contentOf(harness.services.config.databaseUrl));
});

test("a backup of the first schema is restored, then migrated", async () => {
  const [old, target] = [await emptyDatabase(), await emptyDatabase()];
  const [first] = await bundledMigrations();
  await withConnection(old, "migrated", (client) => applyMigration(client, first));
  await administer(
    "INSERT INTO workspaces (id, name, created_at) VALUES (gen_random_uuid(), 'Old', now())",
    old,
  );
  await restore(target, await backUp(old));
  expect(await administer("SELECT name FROM workspaces", target)).toEqual([{ name: "Old" }]);
  expect(await migrateDatabase(target)).toEqual([]);
});

test.each([
  ["cut in half", () => good.subarray(0, good.length >> 1), "cut short or damaged"],
  ["without its last byte", () => good.subarray(0, -1), "cut short or damaged"],
  [
    "with a changed checksum",
    () => good.map((byte, at) => (at === good.length - 6 ? ~byte : byte)),
    "damaged",
  ],
  ["empty", () => "", "cut short or damaged"],
  ["without its last line", () => edited(/.*\n$/, ""), "cut short or damaged"],
  ["without one row", () => edited(/^\[.*\n/m, ""), "cut short or damaged"],
  ["of text", () => "SELECT 1;\n", "not a Postern backup"],
  ["of other gzipped text", () => gzipSync("SELECT 1;\n"), "not a Postern backup"],
  ["of a later format", () => edited('"postern_backup":1', '"postern_backup":3'), "has format 3"],
  ["of a later schema", () => edited('"migrations":[', '"migrations":["2999_later",'), "newer version"],
])("a file that is %s is refused", async (_, bytes, message) => {
  await expect(checkBackup({ path: fileOf(bytes()) })).rejects.toThrow(message);
});

test("a restore that fails half-way leaves no row, and can be run again", async () => {
  const url = await emptyDatabase();
  const spoiled = fileOf(edited(/("table":"workspaces".*\n\[")[^"]+/, "$1not a uuid"));
  await expect(restore(url, spoiled)).rejects.toThrow("could not be restored");
  expect(await administer("TABLE api_keys", url)).toEqual([]);
  await restore(url, fileOf(good));
  expect(await administer("TABLE api_keys", url)).toHaveLength(1);
});

test("a database that is in use, or another program's, is left as it is", async () => {
  const used = harness.services.config.databaseUrl;
  const before = await contentOf(used);
  await expect(restore(used, fileOf(good))).rejects.toThrow("not empty");
  expect(await contentOf(used)).toEqual(before);

  const others = await emptyDatabase();
  await administer("CREATE TABLE orders (id int)", others);
  await expect(restore(others, fileOf(good))).rejects.toThrow("not Postern's");
  expect(await administer("SELECT FROM pg_tables WHERE schemaname = 'public'", others)).toHaveLength(1);
});

test("a full disk ends the backup with its error", async () => {
  const full = new Writable({ write: (_chunk, _encoding, done) => done(new Error("No space left")) });
  await expect(writeBackup(harness.services.config.databaseUrl, () => null, full)).rejects.toThrow(
    "No space",
  );
});

describe("encryption, held against the age program", () => {
  const age = (args: string[], input?: Buffer) => execFileSync("age", args, { input, maxBuffer: 2 ** 28 });
  function newIdentity() {
    const text = execFileSync("age-keygen", { encoding: "utf8", stdio: "pipe" });
    return { text, file: fileOf(text), recipient: /age1\w+/.exec(text)![0] };
  }

  test("age opens what a backup encrypts, for each recipient, and it restores with its progress told", async () => {
    // Far more than one of age's chunks, even compressed.
    await (await openPipeline(harness)).post(randomBytes(500_000));
    const { databaseUrl } = harness.services.config;
    const shares: Record<string, number[]> = {};
    const onProgress = (step: string, share: number) => (shares[step] ??= []).push(share);
    const [ours, theirs] = [newIdentity(), newIdentity()];
    const encrypter = encrypterFor([ours.recipient, theirs.recipient.toUpperCase()]);
    const file = await backUp(databaseUrl, { encrypter, onProgress });

    const opened = await checkBackup({ path: fileOf(age(["--decrypt", "--identity", theirs.file, file])) });
    expect(opened.rows.events).toBeGreaterThan(0);

    const url = await emptyDatabase();
    await restore(url, file, { decrypter: decrypterFor([ours.file]), onProgress });
    expect(await contentOf(url)).toEqual(await contentOf(databaseUrl));
    expect(Object.keys(shares)).toEqual(["Saving", "Checking", "Loading", "Indexing"]);
    for (const told of Object.values(shares)) {
      expect(told).toEqual(told.toSorted((a, b) => a - b));
      expect([told[0] < 0.99, told.at(-1)]).toEqual([true, 1]);
    }
  });

  test("what age encrypts is read, with an identity file of several keys and Windows line ends", async () => {
    const { text, recipient } = newIdentity();
    const decrypter = decrypterFor([
      fileOf(`\ufeff${newIdentity().text}\n${text}`.replaceAll("\n", " \r\n")),
    ]);
    const plain = await checkBackup({ path: fileOf(good), decrypter });
    expect(await checkBackup({ path: fileOf(age(["-r", recipient], good)), decrypter })).toEqual(plain);
  });

  test("a file that cannot be opened is refused with the cause", async () => {
    const { file, recipient } = newIdentity();
    const locked = age(["-r", recipient], good);
    const check = (bytes: Buffer, identity = file) =>
      checkBackup({ path: fileOf(bytes), decrypter: decrypterFor([identity]) });
    await expect(checkBackup({ path: fileOf(locked) })).rejects.toThrow("add --identity");
    await expect(check(locked, newIdentity().file)).rejects.toThrow("not encrypted to this identity");
    for (const end of [40, 400, -1])
      await expect(check(locked.subarray(0, end))).rejects.toThrow("cut short");
    await expect(check(locked.map((byte, at) => (at === 400 ? ~byte : byte)))).rejects.toThrow("damaged");
    await expect(check(age(["-r", recipient], Buffer.from("text")))).rejects.toThrow("not a Postern backup");
    await expect(check(age(["--armor", "-r", recipient], good))).rejects.toThrow("age --decrypt");
  });

  test("a wrong kind of key is refused, and is not repeated", () => {
    const { text, recipient } = newIdentity();
    const [privateKey] = /AGE-SECRET-KEY-\w+/.exec(text)!;
    expect(() => encrypterFor([privateKey])).toThrow(/^The recipient is a private key: give its public/);
    expect(() => encrypterFor([recipient, recipient.slice(0, -1)])).toThrow(
      "Recipient 2 is not an age public",
    );
    for (const wrong of [recipient, ""])
      expect(() => decrypterFor([fileOf(wrong)])).toThrow("not an age identity");
    expect(() => decrypterFor([newFile()])).toThrow("cannot be read (ENOENT)");
    expect(() => decrypterFor([privateKey])).toThrow(/^The identity given, which is a key and not/);
  });

  test("a full disk ends an encrypted backup too", async () => {
    let writes = 0;
    const full = new Writable({
      write: (_chunk, _encoding, done) => done(writes++ < 3 ? null : new Error("No space")),
    });
    const encrypter = encrypterFor([newIdentity().recipient]);
    const writing = writeBackup(harness.services.config.databaseUrl, () => null, full, { encrypter });
    await expect(writing).rejects.toThrow("No space");
  });
});

test("archived files go in only when asked for, come back whole, and are counted if missing", async () => {
  const shop = await openArchive(harness);
  for (const size of [300_000, 1, 70_000])
    await shop.receive(said({ waId: "12025550142" }, withFile(harness.graph, randomBytes(size)).members));
  await shop.archive();
  const { databaseUrl, dataDir } = harness.services.config;
  const [here, there] = [mediaFolderIn(dataDir), newFile()];
  const store = folderStore(here);
  expect(await checkBackup({ path: await backUp() })).toMatchObject({
    postern_backup: 1,
    media: { kept: 3, saved: 0 },
  });

  await store.remove([...filesUnder(here).keys()][0]!);
  const path = await backUp(databaseUrl, { store });
  expect(await checkBackup({ path, store: folderStore(there) })).toMatchObject({
    postern_backup: 2,
    media: { kept: 3, saved: 2 },
  });
  expect(filesUnder(there).size).toBe(0);
  await restore(await emptyDatabase(), path, { store: folderStore(there) });
  const inHex = (folder: string) =>
    [...filesUnder(folder)].map(([name, bytes]) => name + bytes.toString("hex")).sort();
  expect(inHex(there)).toEqual(inHex(here));

  const text = gunzipSync(readFileSync(path)).toString();
  for (const spoilt of [text.replace(/\n".*/, ""), text.replace('{"file":"', '{"file":"../')])
    await expect(checkBackup({ path: fileOf(gzipSync(spoilt)) })).rejects.toThrow("damaged");
});
