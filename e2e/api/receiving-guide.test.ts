import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { temporaryFolder } from "@/e2e/support/command";
import { freePort } from "@/e2e/support/free-port";
import { textMessage } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import "@/e2e/support/tools";
import { packageRoot } from "@/lib/base/config/package";
import { SIGNATURE_HEADER, signTimestamped } from "@/lib/base/signing/timestamped-signature";

const harness = sharedHarness({ queue: "PostgreSQL" });
const guide = readFileSync(join(packageRoot, "docs/receiving.md"), "utf8");

const LANGUAGES = [
  { fence: "js", file: "receiver.mjs", command: () => [process.execPath] },
  { fence: "python", file: "receiver.py", command: () => ["python3"] },
  { fence: "php", file: "receiver.php", command: (port: number) => ["php", "-S", `127.0.0.1:${port}`] },
];

async function runReceiver(
  { fence, file, command }: (typeof LANGUAGES)[number],
  port: number,
  secret: string,
) {
  const folder = temporaryFolder();
  writeFileSync(join(folder.path, file), guide.split(`\`\`\`${fence}\n`)[1]!.split("```")[0]!);
  const [program, ...args] = command(port);
  const child = spawn(program!, [...args, file], {
    cwd: folder.path,
    env: { ...process.env, PORT: String(port), WEBHOOK_SECRET: secret },
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  const exited = once(child, "exit");
  const stop = async () => void (child.kill(), await exited, folder.remove());
  onTestFinished(stop);
  await expect
    .poll(async () => (await fetch(`http://127.0.0.1:${port}`, { method: "POST" })).status)
    .toBe(401);
  return { stop, output: () => output };
}

test.each(LANGUAGES)(
  "$file passes the ping and takes real deliveries through a rotation",
  async (language) => {
    const { api, post, deliveryThat } = await openPipeline(harness);
    const port = await freePort();
    const url = `http://127.0.0.1:${port}/`;
    const { secret, endpoint_id } = (
      await api("POST", "/v1/webhooks", { url, event_types: ["message.inbound"] })
    ).body.error.details;
    const path = `/v1/webhooks/${endpoint_id}`;
    const rotate = async (overlap_hours: number) =>
      (await api("POST", `${path}/rotate-secret`, { overlap_hours })).body.secret;

    async function deliver(id: string) {
      await post(textMessage({ id, text: 'Grüße \u{1F44B} "$1" \\ \u2028' }));
      const [event] = (await api("GET", `/v1/events?wamid=${id}&type=message.inbound`)).body.data;
      return (await deliveryThat({ attempt_count: 1 }, `event_id=${event.id}`)).attempts[0];
    }

    const withOld = await runReceiver(language, port, secret);
    expect((await api("POST", `${path}/verify`)).body.status).toBe("active");
    expect((await deliver("wamid.first")).http_status).toBe(200);
    await expect.poll(withOld.output).toContain("received msg:wamid.first");

    const body = Buffer.from('{"type":"message.inbound","dedupe_key":"by-hand"}');
    const send = async (signature: string, sent = body) =>
      (await fetch(url, { method: "POST", body: sent, headers: { [SIGNATURE_HEADER]: signature } })).status;
    const good = signTimestamped([secret], [body], new Date());
    expect(await send(good)).toBe(200);
    expect(await send(good, Buffer.from(`${body} `))).toBe(401);
    expect(await send(signTimestamped([secret], [body], new Date(Date.now() - 600_000)))).toBe(401);

    const newSecret = await rotate(1);
    expect(await deliver("wamid.old-secret")).toMatchObject({
      http_status: 200,
      request_headers: { [SIGNATURE_HEADER]: expect.stringMatching(/v1=.*v1=/) },
    });
    await withOld.stop();
    await runReceiver(language, port, newSecret);
    expect((await deliver("wamid.new-secret")).http_status).toBe(200);
    await rotate(0);
    expect((await deliver("wamid.no-secret")).http_status).toBe(401);
    await api("DELETE", path);
  },
);
