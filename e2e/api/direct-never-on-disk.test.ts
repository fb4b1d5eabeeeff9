import { execFileSync } from "node:child_process";
import { randomBytes, randomInt } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { temporaryFolder } from "@/e2e/support/command";
import {
  bodyOf,
  changeBody,
  contactItem,
  messageItem,
  numberValue,
  templateUpdate,
  textMessage,
} from "@/e2e/support/meta-bodies";
import { startProduct } from "@/e2e/support/product";
import { startReceiver } from "@/e2e/support/receiver";
import { startRedis } from "@/e2e/support/redis";

const newMarker = () => `MARKER${randomBytes(12).toString("hex")}`;

/** As text, as hex, and as base64 at each of its three alignments. */
function spellingsOf(marker: string) {
  const base64 = [0, 1, 2].map((skip) => Buffer.from(marker.slice(skip)).toString("base64").slice(0, -4));
  return [marker, Buffer.from(marker).toString("hex"), ...base64];
}

function* filesIn(folder: string): Generator<[place: string, bytes: Buffer]> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) yield* filesIn(path);
    else if (entry.isFile()) yield [path, readFileSync(path)];
  }
}

function ownFolder() {
  const folder = temporaryFolder();
  onTestFinished(folder.remove);
  return folder.path;
}

test(
  "nothing of a direct number reaches PostgreSQL, its WAL, Redis, the logs or a temporary file",
  { timeout: 180_000 },
  async () => {
    const [dataDir, tempDir, dumpDir] = [ownFolder(), ownFolder(), ownFolder()];
    const [redis, receiver, subscriber] = await Promise.all([startRedis(), startReceiver(), startReceiver()]);
    onTestFinished(async () => void (await Promise.all([redis.stop(), receiver.stop(), subscriber.stop()])));
    // A finished job leaves nothing in a dump, so every command is heard too.
    const redisClient = new Redis(redis.url);
    await redisClient.config("SET", "rdbcompression", "no");
    const monitor = await redisClient.monitor();
    onTestFinished(() => [redisClient, monitor].forEach((client) => client.disconnect()));
    const redisCommands: string[] = [];
    monitor.on("monitor", (_, words: string[]) => redisCommands.push(words.join(" ")));

    const product = await startProduct({
      dataDir,
      env: { REDIS_URL: redis.url, TMPDIR: tempDir, POSTERN_LOG_LEVEL: "debug" },
    });
    onTestFinished(async () => void (await product.stop()));
    const { graph, api } = product;
    const app = graph.addApp();
    const [directOnly, shared] = [graph.addAccount(), graph.addAccount()];
    const [alone, direct, stored] = [
      graph.addNumber(directOnly),
      graph.addNumber(shared),
      graph.addNumber(shared),
    ];
    const source = (
      await api("POST", "/v1/sources", { name: "App", app_secret: app.secret, access_token: app.accessToken })
    ).body;
    await api("POST", "/v1/webhooks", { url: subscriber.url });
    for (const { id, account } of [alone, direct]) {
      const { status, text } = await api("POST", "/v1/connections", {
        source_id: source.id,
        waba_id: account.id,
        phone_number_id: id,
        mode: "direct",
        destination_url: receiver.url,
        verify_token: "t",
      });
      expect(status, text).toBe(201);
    }

    const secret = newMarker();
    const kept = newMarker();
    const contactId = `1555${randomInt(10 ** 13, 10 ** 14)}`;
    const from = { from: contactId, id: `wamid.${secret}`, name: secret, text: secret };
    const content = { contacts: [contactItem(from)], messages: [messageItem(from)] };
    const readable = [
      templateUpdate({ wabaId: directOnly.id, name: secret }),
      textMessage({ ...from, wabaId: shared.id, phoneNumberId: direct.id }),
      changeBody("standby", numberValue({ standby: content }, direct.id), { wabaId: shared.id }),
      changeBody(secret, numberValue({}, direct.id), { wabaId: shared.id }),
      changeBody(
        "security",
        { display_phone_number: direct.displayNumber, requester: secret },
        { wabaId: shared.id },
      ),
      bodyOf({
        id: shared.id,
        changes: [
          { field: "messages", value: numberValue(content, direct.id) },
          { field: "messages", value: numberValue({ messages: [messageItem({ text: kept })] }, stored.id) },
        ],
      }),
    ];
    async function postAll(expected: number) {
      const target = { id: source.id, secret: app.secret };
      for (const body of readable) expect(await product.ingest(target, body)).toBe(expected);
      expect(await product.ingest(target, `{"cut off": "${secret}`)).toBe(503);
    }

    await postAll(200);
    expect(receiver.arrivals.filter(({ text }) => text.includes(secret))).toHaveLength(readable.length);
    receiver.onEvent = ({ text }) => ({ status: 500, headers: { "x-echo": secret }, body: text });
    await postAll(503);
    await receiver.stop();
    await postAll(503);
    await expect.poll(async () => (await api("GET", "/v1/messages")).text).toContain(kept);
    await expect.poll(() => subscriber.arrivals.some(({ text }) => text.includes(kept))).toBe(true);

    const temporaryFiles = [...filesIn(tempDir)];
    execFileSync("redis-cli", ["-u", redis.url, "--rdb", join(dumpDir, "dump.rdb")], { stdio: "ignore" });
    // A clean stop writes what PostgreSQL still held in memory.
    await product.stop();
    const found = { secret: [] as string[], kept: [] as string[] };
    const places: Iterable<[string, Buffer]>[] = [
      ...[dataDir, tempDir, dumpDir].map(filesIn),
      temporaryFiles,
      [["the log", Buffer.from(product.output())]],
      [["Redis's commands", Buffer.from(redisCommands.join("\n"))]],
      [["another endpoint", Buffer.from(JSON.stringify(subscriber.arrivals))]],
    ];
    const needles = { secret: [secret, contactId].flatMap(spellingsOf), kept: spellingsOf(kept) };
    for (const files of places) {
      for (const [place, bytes] of files) {
        for (const name of ["secret", "kept"] as const)
          if (needles[name].some((needle) => bytes.includes(needle))) found[name].push(place);
      }
    }

    expect(found.secret).toEqual([]);
    expect(found.kept).toEqual(
      expect.arrayContaining([expect.stringContaining("/pg_wal/"), expect.stringContaining("/base/")]),
    );
    expect(readFileSync(join(dumpDir, "dump.rdb")).includes("bull:")).toBe(true);
    expect(product.output()).not.toContain(app.accessToken);
  },
);
