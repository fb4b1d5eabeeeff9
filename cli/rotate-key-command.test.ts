import { existsSync, readFileSync } from "node:fs";
import { encode } from "next-auth/jwt";
import { expect, onTestFinished, test } from "vitest";
import { temporaryFolder } from "@/e2e/support/command";
import { administer } from "@/e2e/support/database";
import { callApi, startHarness } from "@/e2e/support/harness";
import { messageOf, openInbox, reactionTo } from "@/e2e/support/inbox";
import { textMessage } from "@/e2e/support/meta-bodies";
import { addPerson, logIn } from "@/e2e/support/people";
import { APP_SECRET, finishTasks } from "@/e2e/support/pipeline";
import { loginCookie, startLogin } from "@/lib/access/sign-in/logins";
import { generateKey, heldKeys, keyFileIn, nextKeyFileIn } from "@/lib/base/config/secret-keys";
import { withConnection } from "@/lib/base/db/connect";
import { keyCheckOf } from "@/lib/base/db/key-check";
import { followKeys } from "@/lib/base/keys/follow-keys";
import { requireSameKey } from "@/lib/base/keys/keyring";
import { createServices } from "@/lib/base/process/services";
import { SEALED_VALUES, Vault } from "@/lib/base/vault";
import { listTables } from "@/lib/data/backup/tables";
import { canStore } from "@/lib/ingest/receiving/can-store";
import { saveKey } from "./data-folder/secret-key";
import { checkKey } from "./doctor/database-checks";
import { changeKey } from "./rotate-key-command";

const [OLD, NEW] = [generateKey(), generateKey()];
const ONLY_OLD = { secretKey: OLD, previousSecretKey: undefined };
const ONLY_NEW = { secretKey: NEW, previousSecretKey: undefined };
const BOTH = { secretKey: NEW, previousSecretKey: OLD };

/** A running Postern whose key is OLD, in its settings beside NEW or else in its data folder. */
async function install({ isGenerated = false, isReleased = false } = {}) {
  const folder = temporaryFolder();
  onTestFinished(folder.remove);
  saveKey(keyFileIn(folder.path), OLD);
  const keys = isGenerated
    ? { POSTERN_SECRET_KEY: undefined }
    : { POSTERN_SECRET_KEY: NEW, POSTERN_PREVIOUS_SECRET_KEY: OLD };
  const harness = await startHarness({ env: { POSTERN_DATA_DIR: folder.path, ...keys } });
  onTestFinished(harness.stop);
  const { config, db } = harness.services;
  if (isReleased) await db.instance.create({ data: { keyCheck: keyCheckOf(OLD) } });
  await requireSameKey({ ...config, ...ONLY_OLD });
  harness.onStop((await followKeys(harness.services, 20)).stop);

  async function startProcess(settings = {}, everyMs = 20) {
    await requireSameKey({ ...config, ...settings });
    const services = createServices({ ...config, ...settings }, { clock: harness.clock });
    const { stop } = await followKeys(services, everyMs);
    harness.onStop(() => stop().then(services.close));
    return { services, stop };
  }

  /** The tables in which this key opens something, in whichever column. */
  const openedBy = (key: string) =>
    withConnection(config.databaseUrl, "read", async (client) => {
      const opened = [];
      for (const { name } of await listTables(client)) {
        const { rows } = await client.query(`SELECT whole::text FROM "${name}" whole`);
        const values = rows.flatMap(({ whole }) => whole.match(SEALED_VALUES) ?? []);
        if (values.some((value) => new Vault(key).tryOpen(value) !== undefined)) opened.push(name);
      }
      return opened;
    });

  const rotate = (settings = {}, onProgress = (_step: string, _share: number) => {}) =>
    changeKey(config.databaseUrl, { ...config, ...settings }, onProgress);
  return { harness, config, db, inbox: await openInbox(harness), startProcess, openedBy, rotate };
}

test.each([
  ["this release's", false],
  ["release 0.1.0's", true],
])("in a database of %s, nothing is lost and the old key opens nothing", async (_, isReleased) => {
  const { harness, db, inbox, startProcess, openedBy, rotate } = await install({ isReleased });
  const endpoint = await inbox.addEndpoint({ headers: { "x-token": "a custom header" } });
  await inbox.api("POST", `${endpoint.path}/rotate-secret`, {});
  await inbox.api("PATCH", `/v1/sources/${inbox.source.id}`, { app_secret: "the app's second secret" });
  const headers = { authorization: `Bearer ${inbox.key}`, "idempotency-key": "once" };
  const createOnce = (services, name = "Once") =>
    callApi(services, "POST", "/v1/sources", { name, app_secret: APP_SECRET }, headers);
  const created = await createOnce(harness.services);
  const kept = textMessage({ from: "15550000001", id: "wamid.KEPT" });
  const erased = textMessage({ from: "15550000002", id: "wamid.ERASED" });
  await inbox.receive(kept, erased);
  await inbox.api("DELETE", `/v1/contacts/${(await inbox.contacts("q=15550000002"))[0].id}`);
  await finishTasks(harness.services);
  const [events, [message]] = [await inbox.events(), await inbox.messages()];
  expect(await openedBy(OLD)).toEqual(
    expect.arrayContaining(["endpoints", "idempotent_requests", "sources"]),
  );

  expect(await rotate()).toMatchObject({ unreadable: 0, oldKeyFile: null });
  expect(await openedBy(OLD)).toEqual([]);
  await expect(startProcess(ONLY_OLD)).rejects.toThrow("The secret key is not the one");

  const { services } = await startProcess(ONLY_NEW);
  // Signed with the app's former secret, which is still in its overlap.
  for (const body of [kept, erased, messageOf(reactionTo("wamid.ERASED", "👍"), { from: "15550000002" })])
    expect(await inbox.post(body, { through: services })).toBe(200);
  expect(await inbox.events()).toEqual(events);
  expect((await createOnce(services)).body).toEqual(created.body);
  expect((await createOnce(services, "Another")).status).toBe(409);
  const { authorization } = headers;
  expect(
    (await callApi(services, "GET", "/v1/messages?wamid=wamid.KEPT", undefined, { authorization })).body.data,
  ).toMatchObject([{ id: message.id }]);
  expect(
    (
      await callApi(
        services,
        "POST",
        `${endpoint.path}/test`,
        { event_type: "message.inbound" },
        { authorization },
      )
    ).status,
  ).toBe(200);
  expect(endpoint.receiver.arrivals.at(-1).headers["x-token"]).toBe("a custom header");
  expect(await db.instance.findFirst()).toMatchObject({ isResealing: false });
  // Only a database that began with a random key has hashes that owe nothing to the old one.
  expect(services.vault.keyFor("dedupe keys").equals(new Vault(OLD).keyFor("dedupe keys"))).toBe(isReleased);
});

test("everyone is signed out, and a cookie made with the old key is worth nothing", async () => {
  const { harness, inbox, rotate } = await install();
  const person = await addPerson(harness, inbox, "owner");
  const { cookieName, secret } = loginCookie(harness.services);
  await rotate();
  expect((await person.api("GET", "/v1/me")).status).toBe(401);

  const sub = await startLogin(harness.services, person.id);
  const cookie = `${cookieName}=${await encode({ token: { sub }, secret, salt: cookieName })}`;
  expect((await callApi(harness.services, "GET", "/v1/me", undefined, { cookie })).status).toBe(401);
  expect((await (await logIn(harness, person.id)).api("GET", "/v1/me")).status).toBe(200);
});

test.each([
  ["generated", true],
  ["set", false],
])(
  "with a %s key, Postern starts and the command carries on after a stop at any step",
  async (_, isGenerated) => {
    const { config, db, inbox, startProcess, openedBy, rotate } = await install({ isGenerated });
    for (const [stepToStop, shareToStop] of [
      ["Changing", 0],
      ["Changing", 0.5],
      ["Encrypting", 0.8],
      ["Encrypting", 1],
    ] as const) {
      const stopped = rotate({}, (step, share) => {
        if (step.startsWith(stepToStop) && share >= shareToStop) throw new Error("Stopped");
      });
      await expect(stopped).rejects.toThrow("Stopped");
      const { services, stop } = await startProcess();
      expect(await inbox.post(textMessage(), { through: services })).toBe(200);
      await stop();
      expect(checkKey(config, await db.instance.findFirstOrThrow()).remedy).toContain("postern rotate-key");
    }
    const { oldKeyFile } = await rotate();
    expect(await openedBy(OLD)).toEqual([]);
    expect(await openedBy(heldKeys(config)[0])).toContain("sources");
    expect(checkKey(config, await db.instance.findFirstOrThrow()).status).toBe("ok");
    expect(existsSync(nextKeyFileIn(config.dataDir))).toBe(false);
    expect(oldKeyFile && readFileSync(oldKeyFile, "utf8").trim()).toBe(isGenerated ? OLD : null);

    // A second change, or the same one again.
    await rotate();
    expect(await inbox.post(textMessage(), { through: (await startProcess()).services })).toBe(200);
  },
);

test("a process that lacks the new key is named, and one that was missed refuses work", async () => {
  const { db, inbox, startProcess, openedBy, rotate } = await install();
  const unprepared = await startProcess(ONLY_OLD);
  await expect(rotate()).rejects.toThrow(`(pid ${process.pid}) on`);
  expect(await openedBy(NEW)).toEqual([]);

  await unprepared.stop();
  await rotate();
  const awake = await followKeys(unprepared.services, 20);
  expect(await inbox.post(textMessage(), { through: unprepared.services })).toBe(503);
  expect(await canStore(unprepared.services)).toBe(false);
  await awake.stop();
  expect(await db.keyHolder.count()).toBe(1);
});

test("a secret that is saved under the old key meanwhile is waited for, and one saved later is not lost", async () => {
  const { config, db, inbox, startProcess, openedBy, rotate } = await install();
  const path = `/v1/sources/${inbox.source.id}`;
  const save = (token: string) => `UPDATE sources SET sealed_verify_token = '${new Vault(OLD).seal(token)}'`;
  await withConnection(config.databaseUrl, "written", async (client) => {
    await client.query(`BEGIN; ${save("meanwhile")}`);
    const rotating = rotate();
    const waiting =
      "SELECT FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'SELECT virtual%'";
    await expect.poll(() => administer(waiting, config.databaseUrl)).toHaveLength(1);
    await expect(rotate()).rejects.toThrow("Another change of key is running");
    await client.query("COMMIT");
    await rotating;
  });
  expect((await inbox.api("GET", path)).body.verify_token).toBe("meanwhile");
  expect(await openedBy(OLD)).toEqual([]);

  await db.$executeRawUnsafe(save("later"));
  const { services } = await startProcess(ONLY_NEW);
  expect(services.vault.open((await db.source.findFirstOrThrow()).sealedVerifyToken)).toBe("later");
});

test("a new column is found by its name, with all its rows, and a damaged value stops nothing", async () => {
  const { config, openedBy, rotate } = await install();
  const [old, foreign] = [new Vault(OLD), new Vault(generateKey())];
  await administer(
    `CREATE TABLE later (sealed_one text, sealed_many text[]);
     INSERT INTO later SELECT '${old.seal("")}', '{${old.seal("a")},${old.seal("b")}}' FROM generate_series(1, 450);
     INSERT INTO later VALUES ('${foreign.seal("c")}', NULL)`,
    config.databaseUrl,
  );
  expect(await rotate()).toMatchObject({ changed: 902, unreadable: 1 });
  expect(await openedBy(OLD)).toEqual([]);
});

test("settings that would change nothing, or go back to an old key, are refused", async () => {
  const { rotate } = await install();
  const swapped = { secretKey: OLD, previousSecretKey: NEW };
  await expect(rotate(ONLY_OLD)).rejects.toThrow("There is no new key");
  await expect(rotate(swapped)).rejects.toThrow("There is no new key");
  await expect(rotate(ONLY_NEW)).rejects.toThrow("set POSTERN_PREVIOUS_SECRET_KEY");
  await rotate(BOTH);
  await expect(rotate(swapped)).rejects.toThrow("has had before");
});
