import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import fs from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { checkMedia, readArchiveFacts } from "@/cli/doctor/media-check";
import { openAgency } from "@/e2e/support/agency";
import { archiveDue, filesUnder, openArchive, withFile } from "@/e2e/support/archive";
import { startBucket, type TestBucket } from "@/e2e/support/bucket";
import { temporaryFolder } from "@/e2e/support/command";
import { reachableHarness } from "@/e2e/support/connected";
import { tablesHolding } from "@/e2e/support/find-in-tables";
import { startHarness, type Harness } from "@/e2e/support/harness";
import { changeBody, messagesBody, numberValue, uniqueWamid } from "@/e2e/support/meta-bodies";
import { batchOf, echoTo, said, T } from "@/e2e/support/people-bodies";
import { finishTasks } from "@/e2e/support/pipeline";
import { DAY, HOUR, MINUTE } from "@/lib/base/clock";
import { noteDataFolder } from "@/lib/base/files/data-folders";
import { mediaFolderIn } from "@/lib/base/files/folder";
import { purge } from "@/lib/data/retention/purge";
import { tellAlerts } from "@/lib/monitoring/alerts/tell-alerts";
import { endWhatIsOver } from "@/lib/monitoring/checks/end-what-is-over";
import { removeExpiredFiles, removeSomeFiles } from "./discard";

const ADA = { waId: "12025550142", name: "Ada" };
const BOB = { waId: "12025550143", name: "Bob" };
const LARGE = randomBytes(3_000_000);

describe.each(["the data folder", "a bucket"])("in %s", (where) => {
  const harness = {} as Harness;
  let bucket: TestBucket | undefined;
  beforeAll(async () => {
    bucket = where === "a bucket" ? await startBucket() : undefined;
    Object.assign(harness, await startHarness({ env: bucket?.env }));
    return () => Promise.all([harness.stop(), bucket?.stop()]);
  });

  /** All that is stored, in the data folder and the bucket, for which `isMeant` holds. */
  async function stored(isMeant: (name: string, bytes: Buffer) => boolean) {
    const all = [...filesUnder(harness.services.config.dataDir), ...((await bucket?.objects()) ?? [])];
    return all.filter(([name, bytes]) => isMeant(name, bytes)).map(([name]) => name);
  }
  const storedFor = ({ id }: { id: string }) =>
    stored((name) => name.includes(id) || name.includes("drafts"));
  const holding = (marker: string) => stored((_, bytes) => bytes.includes(marker));

  test("keeps a file after Meta has dropped it, serves ranges of it, and shows it to no other workspace", async () => {
    const [shop, other] = [await openArchive(harness), await openArchive(harness)];
    const { id, members } = withFile(harness.graph, LARGE);
    await shop.receive(said(ADA, members));
    await shop.archive();
    harness.graph.media.delete(id);

    expect(await storedFor(shop)).toEqual([expect.stringMatching(bucket ? /^some\/prefix\// : /^media\//)]);
    expect(await shop.stateOf(id)).toMatchObject({ state: "kept", size: LARGE.length, problem: null });
    expect(await shop.storage()).toMatchObject({ kept: 1, waiting: 0, lost: 0, bytes: LARGE.length });
    const whole = await shop.download(id);
    expect([whole.headers.get("content-type"), whole.bytes.equals(LARGE)]).toEqual(["video/mp4", true]);
    const part = await shop.download(id, { range: "bytes=2000000-2000009" });
    expect([part.status, part.headers.get("content-range")]).toEqual([206, "bytes 2000000-2000009/3000000"]);
    expect(part.bytes).toEqual(LARGE.subarray(2_000_000, 2_000_010));
    expect((await shop.download(id, { range: "bytes=3000000-" })).status).toBe(416);
    expect((await other.download(id)).status).toBe(404);
  });

  test("keeps nothing of a cut or wrong download, and asks for a new URL at each try", async () => {
    const { graph, clock } = harness;
    const shop = await openArchive(harness);
    const { id, members } = withFile(graph, LARGE);
    await shop.receive(said(ADA, members));

    graph.fail(`GET /${id}/file`, async (response) => {
      response.writeHead(200, { "content-length": LARGE.length });
      response.write(LARGE.subarray(0, 1_000_000), () => response.destroy());
    });
    await shop.archive();
    expect(await shop.stateOf(id)).toMatchObject({
      state: "waiting",
      problem: "The download was cut short.",
    });
    expect(await storedFor(shop)).toEqual([]);

    graph.addMedia(Buffer.from(LARGE).reverse(), "video/mp4", id);
    clock.advance(MINUTE);
    await shop.archive();
    expect((await shop.storage()).problem).toContain("did not match");
    expect(await storedFor(shop)).toEqual([]);

    graph.addMedia(LARGE, "video/mp4", id);
    clock.advance(MINUTE);
    await shop.archive();
    expect(await shop.stateOf(id)).toMatchObject({ state: "kept", problem: null });
    const calls = (path: string) => graph.calls.filter((call) => call.path === path).length;
    expect(calls(`/${id}`)).toBeGreaterThanOrEqual(3);
    expect(calls(`/${id}`)).toBe(calls(`/${id}/file`));
  });

  test("after an erasure, a marker in a person's text and file is in no row, no file and no object", async () => {
    const { graph, services } = harness;
    const shop = await openArchive(harness);
    const [marker, others] = ["marker-of-ada", "marker-of-bob"];
    const file = (text: string) =>
      withFile(graph, Buffer.from(`%PDF ${text}`), "document", "application/pdf");
    const [own, old, bobs, bobsOld] = [
      file(marker),
      file(`old ${marker}`),
      file(others),
      file(`old ${others}`),
    ];
    const past = (from: string, { members }: typeof own) => ({
      id: uniqueWamid(),
      from,
      timestamp: T,
      ...members,
    });
    await shop.receive(
      batchOf(said(ADA, { text: { body: marker } }), said(ADA, own.members), said(BOB, bobs.members)),
      changeBody("history", numberValue({ messages: [past(ADA.waId, old), past(BOB.waId, bobsOld)] })),
    );
    await shop.archive();
    expect(await holding(marker)).toHaveLength(2);
    expect(await tablesHolding(services, marker)).toContain("events");

    const [ada] = await shop.contacts("q=Ada");
    const { task_id } = (await shop.api("DELETE", `/v1/contacts/${ada.id}`)).body;
    expect((await shop.api("GET", `/v1/tasks/${task_id}`)).body.status).toBe("completed");
    expect(await holding(marker)).toEqual([]);
    for (const trace of [marker, own.id, old.id])
      expect(await tablesHolding(services, trace), trace).toEqual([]);
    expect(await holding(others)).toHaveLength(2);

    await shop.turn(false);
    await shop.turn(true);
    await shop.archive();
    expect(await holding(marker)).toEqual([]);
    expect(await shop.storage()).toMatchObject({ kept: 2, waiting: 0 });
  });

  test("keeps nothing of a file whose sender is erased while it is on its way", async () => {
    const shop = await openArchive(harness);
    const { id, members } = withFile(harness.graph, LARGE);
    await shop.receive(said(ADA, members));
    harness.graph.fail(`GET /${id}/file`, async (response) => {
      response.writeHead(200, { "content-length": LARGE.length }).write(LARGE.subarray(0, 1_000_000));
      await shop.api("DELETE", `/v1/contacts/${(await shop.contacts())[0].id}`);
      response.end(LARGE.subarray(1_000_000));
    });
    await shop.archive();
    expect(await shop.contacts()).toEqual([]);
    expect(await storedFor(shop)).toEqual([]);
  });

  test("a file expires with its event, and a workspace's files can be removed a few at a time", async () => {
    const { graph, clock, services } = harness;
    const [shop, leaving] = [await openArchive(harness), await openArchive(harness)];
    const [first, second] = [withFile(graph, Buffer.from("1")), withFile(graph, Buffer.from("2"))];
    await shop.receive(said(ADA, first.members));
    await leaving.receive(said(ADA, first.members), said(ADA, second.members));
    await shop.archive();
    clock.advance(6 * DAY);
    await shop.receive(said(ADA, second.members));
    await shop.archive();
    graph.media.delete(first.id);
    clock.advance(DAY + MINUTE);

    expect((await shop.api("GET", "/v1/settings/retention-preview?retention_days=7")).body.files_erased).toBe(
      1,
    );
    await shop.api("PATCH", "/v1/settings", { retention_days: 7 });
    expect((await shop.download(first.id)).status).toBe(404);
    await purge(services);
    await removeExpiredFiles(services);
    expect([(await storedFor(shop)).length, (await storedFor(leaving)).length]).toEqual([1, 2]);

    expect(await removeSomeFiles(services, services.db, leaving.id)).toBe(2);
    expect(await removeSomeFiles(services, services.db, leaving.id)).toBe(0);
    expect([(await storedFor(shop)).length, (await storedFor(leaving)).length]).toEqual([1, 0]);
  });

  const doctor = async (changed = {}) =>
    checkMedia({ ...harness.services.config, ...changed }, await readArchiveFacts(harness.services.db));

  if (where === "a bucket") {
    test("while it is down, files wait, Meta serves them, and an erasure's task does not complete", async () => {
      const { graph, clock, services } = harness;
      const shop = await openArchive(harness);
      const [adas, bobs] = [
        withFile(graph, Buffer.from("down-ada")),
        withFile(graph, Buffer.from("down-bob")),
      ];
      await shop.receive(said(ADA, { ...adas.members, video: { ...adas.file, caption: "down-ada" } }));
      await shop.archive();
      await bucket!.whileDown(async () => {
        await shop.receive(said(BOB, bobs.members));
        await shop.archive();
        expect(await shop.stateOf(bobs.id)).toMatchObject({
          state: "waiting",
          problem: expect.stringContaining("storage"),
        });
        expect((await shop.download(adas.id)).bytes.toString()).toBe("down-ada");
        graph.media.delete(adas.id);
        expect((await shop.download(adas.id)).status).toBe(503);
        await shop.api("DELETE", `/v1/contacts/${(await shop.contacts("q=Ada"))[0].id}`);
        expect((await shop.api("GET", "/v1/tasks")).body.data).toMatchObject([{ status: "failing" }]);
        expect(await tablesHolding(services, "down-ada")).toEqual([]);
      });
      clock.advance(HOUR);
      await finishTasks(services);
      await shop.archive();
      expect([(await holding("down-ada")).length, (await holding("down-bob")).length]).toEqual([0, 1]);
    });

    test("doctor tries the bucket, and leaves nothing in it", async () => {
      const { bucket: settings } = harness.services.config;
      expect(await doctor()).toMatchObject({ status: "ok" });
      expect(await doctor({ bucket: { ...settings, prefix: "elsewhere/" } })).toMatchObject({
        status: "warning",
      });
      const credentials = { ...settings!.credentials, secretAccessKey: "wrong" };
      expect(await doctor({ bucket: { ...settings, credentials } })).toMatchObject({ status: "failed" });
      expect(await stored((name) => name.includes("probe"))).toEqual([]);
    });
    return;
  }

  test("turning it on fetches the last 7 days' inbound files, and while it is off nothing is noted", async () => {
    const { graph, clock, services } = harness;
    const shop = await openArchive(harness, { isOn: false });
    const [tooOld, recent, echoed, edited] = [1, 2, 3, 4].map(() => withFile(graph, randomBytes(9)));
    const upload = graph.addMedia(randomBytes(9), "image/jpeg", "98765432109876543");
    const response_json = `{"photos": [{"id": ${upload}, "mime_type": "image/jpeg"}]}`;
    await shop.receive(said(ADA, tooOld.members));
    clock.advance(2 * DAY);
    await shop.receive(
      said(ADA, { ...recent.members, id: "wamid.RECENT" }),
      said(ADA, { type: "edit", edit: { original_message_id: "wamid.RECENT", message: edited.members } }),
      said(ADA, { type: "interactive", interactive: { type: "nfm_reply", nfm_reply: { response_json } } }),
      echoTo(ADA, echoed.members),
    );
    await shop.api("POST", `/v1/sources/${shop.source.id}/samples`, { event_type: "message.inbound" });
    await shop.archive();
    expect(await services.db.cursor.count({ where: { workspaceId: shop.id, follower: "media" } })).toBe(0);
    expect(await storedFor(shop)).toEqual([]);

    clock.advance(6 * DAY);
    expect((await shop.turn(true)).body.archive_media).toBe(true);
    await shop.archive();
    const rows = await services.db.mediaFile.findMany({
      where: { workspaceId: shop.id },
      orderBy: { seq: "asc" },
    });
    expect(rows).toMatchObject([recent.id, edited.id, upload].map((mediaId) => ({ mediaId, state: "kept" })));

    await shop.turn(false);
    graph.media.delete(recent.id);
    expect((await shop.download(recent.id)).status).toBe(200);
  });

  test("tries for as long as Meta has the file, and then says that it is lost", async () => {
    const { graph, clock } = harness;
    const shop = await openArchive(harness);
    const [late, never] = [withFile(graph, randomBytes(9)), withFile(graph, randomBytes(9))];
    shop.app.tokenExpired = true;
    await shop.receive(said(ADA, late.members), said(ADA, never.members));
    await shop.archive();
    expect(await shop.storage()).toMatchObject({
      waiting: 2,
      problem: expect.stringContaining("access token"),
    });

    shop.app.tokenExpired = false;
    graph.media.delete(never.id);
    clock.advance(7 * DAY - HOUR);
    await shop.archive();
    expect(await shop.storage()).toMatchObject({ kept: 1, waiting: 1 });
    clock.advance(2 * HOUR);
    await shop.archive();
    expect(await shop.stateOf(never.id)).toMatchObject({
      state: "lost",
      problem: expect.stringContaining("no such file"),
    });
    expect(await harness.services.db.effect.count({ where: { workspaceId: shop.id } })).toBe(0);
  });

  test("never fetches the files of a number that has gone direct", async () => {
    const shop = await openArchive(harness);
    const { id, members } = withFile(harness.graph, randomBytes(9));
    await shop.receive(said(ADA, members));
    await harness.services.db.connection.updateMany({
      where: { workspaceId: shop.id },
      data: { mode: "direct", directUrl: "http://127.0.0.1:1/", sealedVerifyToken: "unused" },
    });
    await shop.archive();
    expect(harness.graph.calls.filter(({ path }) => path.includes(id))).toEqual([]);
    expect(await shop.stateOf(id)).toBeUndefined();
  });

  test("stops while the disk is nearly full, alerts if that lasts, and goes on once there is room", async () => {
    const shop = await openArchive(harness);
    const { id, members } = withFile(harness.graph, randomBytes(9));
    const statfs = vi
      .spyOn(fs, "statfs")
      .mockResolvedValue({ bsize: 4096, blocks: 1e7, bavail: 4e5 } as never);
    const restore = () => (statfs.mockRestore(), syncBuiltinESMExports());
    onTestFinished(restore);
    syncBuiltinESMExports();
    await shop.receive(said(ADA, members));
    await shop.archive();
    expect(await shop.stateOf(id)).toMatchObject({
      state: "waiting",
      problem: expect.stringContaining("disk"),
    });
    expect(await doctor()).toMatchObject({
      status: "failed",
      message: expect.stringContaining("nearly full"),
    });
    const alerts = async () => {
      await endWhatIsOver(harness.services.db, harness.clock.now());
      await tellAlerts(harness.services);
      return (await shop.api("GET", "/v1/alerts?kind=media_failing")).body.data;
    };
    expect(await alerts()).toEqual([]);
    await harness.services.db.effect.updateMany({
      where: { workspaceId: shop.id },
      data: { attemptCount: 10 },
    });
    harness.clock.advance(MINUTE);
    await shop.archive();
    expect(await alerts()).toMatchObject([{ status: "open", summary: expect.stringContaining("disk") }]);

    restore();
    harness.clock.advance(HOUR);
    await shop.archive();
    expect(await shop.stateOf(id)).toMatchObject({ state: "kept" });
    expect((await alerts()).at(-1)).toMatchObject({ status: "resolved" });
  });

  test("doctor fails for two data folders, and a file that is missing is named as such", async () => {
    const { services, graph } = harness;
    const shop = await openArchive(harness);
    const { id, members } = withFile(graph, randomBytes(9));
    await shop.receive(said(ADA, members));
    await shop.archive();
    await Promise.all([noteDataFolder(services), noteDataFolder(harness.addServices())]);
    expect(await doctor()).toMatchObject({ status: "ok" });

    rmSync(mediaFolderIn(services.config.dataDir), { recursive: true });
    graph.media.delete(id);
    expect((await shop.api("GET", `/v1/media/${id}`)).body.error.details.reason).toBe("missing_from_archive");
    expect(await doctor()).toMatchObject({ status: "warning" });

    const elsewhere = temporaryFolder();
    onTestFinished(elsewhere.remove);
    await noteDataFolder({ ...services, config: { ...services.config, dataDir: elsewhere.path } });
    expect(await doctor()).toMatchObject({
      status: "failed",
      remedy: expect.stringContaining("POSTERN_MEDIA_URL"),
    });
  });
});

describe("for clients", () => {
  const harness = reachableHarness();

  test("a client's files are fetched with its parent's token, and go when it is deleted", async () => {
    const names = () => [...filesUnder(harness.services.config.dataDir).keys()];
    const agency = await openAgency(harness);
    const client = await agency.addClient();
    await client.api("PATCH", "/v1/settings", { archive_media: true });
    const { members } = withFile(harness.graph, Buffer.from("marker-of-a-client"));
    await agency.post(
      messagesBody({ messages: [{ id: uniqueWamid(), from: ADA.waId, ...members }] }, client.to),
    );
    await archiveDue(harness);
    expect(names()).toEqual([expect.stringContaining(client.id)]);
    await agency.api("DELETE", client.path);
    await finishTasks(harness.services);
    expect(names()).toEqual([]);
  });
});
