import { randomBytes, randomInt } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROLES } from "@/cli/start/roles";
import { startPostern } from "@/cli/start/start-postern";
import { runUntilStopped } from "@/cli/system/signals";
import { readSettings, withoutSettings } from "@/lib/base/config/settings";
import { listen } from "@/lib/base/process/listen";
import { madeUpTraffic } from "./conversations";
import { flagNumberForAWhile, startMadeUpMeta, type MadeUpMeta } from "./made-up-meta";
import { setUpDemo } from "./set-up-demo";

const EMAIL = "demo@example.com";
/** Sent without pauses, so that the console is not empty on the first look. */
const OPENING_BODIES = 60;

const DEMO_SETTINGS = {
  POSTERN_ADMIN_EMAIL: EMAIL,
  POSTERN_ALLOWED_NETWORKS: "127.0.0.0/8",
  POSTERN_RETRY_SCHEDULE: "3s,6s,12s,25s",
  POSTERN_RETRY_HORIZON: "90s",
  POSTERN_CIRCUIT_TICK: "10s",
  POSTERN_LOG_LEVEL: "error",
};

/** The usual port if it is free. A real Postern may well have it. */
async function choosePort(): Promise<number> {
  const { host, port } = readSettings({ PORT: process.env.PORT, POSTERN_HOST: process.env.POSTERN_HOST });
  const probe = createServer((socket) => socket.destroy());
  await listen(probe, { host, port }).catch(() => listen(probe, { host, port: 0 }));
  const chosen = (probe.address() as AddressInfo).port;
  await new Promise((resolve) => probe.close(resolve));
  return chosen;
}

async function sendTraffic({ graph, app }: MadeUpMeta, stopped: AbortSignal): Promise<void> {
  let sent = 0;
  for (const body of madeUpTraffic()) {
    if (stopped.aborted) return;
    await graph.deliver(app, body.toString());
    if (++sent > OPENING_BODIES) await sleep(randomInt(200, 1500));
  }
}

export async function demoCommand(): Promise<void> {
  const dataDir = mkdtempSync(join(tmpdir(), "postern-demo-"));
  process.once("exit", () => rmSync(dataDir, { recursive: true, force: true, maxRetries: 5 }));
  const password = randomBytes(8).toString("hex");
  const apiKey = randomBytes(24).toString("hex");

  await runUntilStopped(async () => {
    const meta = await startMadeUpMeta();
    const environment = {
      // The user's own database, Redis and mail server must never see the demo.
      ...withoutSettings(process.env),
      ...DEMO_SETTINGS,
      PORT: String(await choosePort()),
      POSTERN_HOST: process.env.POSTERN_HOST,
      POSTERN_GRAPH_URL: meta.graph.url,
      POSTERN_DATA_DIR: dataDir,
      POSTERN_ADMIN_PASSWORD: password,
      POSTERN_API_KEY: apiKey,
    };
    const postern = await startPostern(environment, ROLES);
    const traffic = new AbortController();
    await setUpDemo(postern.settings.listenUrl, apiKey, meta);
    void sendTraffic(meta, traffic.signal);
    void flagNumberForAWhile(meta);
    console.log(`
The demo is running. Made-up conversations flow to a healthy, a flaky, a filtered, a transformed and an ordered endpoint.
A stand-in plays Meta, with one number in each mode: inbox, forward and direct.
It flags a number for 45 seconds, so an alert opens and resolves. Alerts are printed here.
An automation answers Joris in the inbox.

  Console   ${postern.settings.publicUrl}
  Email     ${EMAIL}
  Password  ${password}
  API key   ${apiKey}

Retries are sped up: a delivery dies after 90 seconds instead of 24 hours.
Ctrl-C stops the demo and deletes its data, which is in ${dataDir}.
`);
    return {
      stop() {
        traffic.abort();
        return postern.stop();
      },
    };
  });
}
