import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { temporaryFolder } from "@/e2e/support/command";
import { startProduct } from "@/e2e/support/product";
import { startReceiver } from "@/e2e/support/receiver";
import { PYTHON } from "@/e2e/support/tools";
import { OPERATIONS } from "@/lib/api/routes/operations";
import { packageRoot } from "@/lib/base/config/package";
import { setScene, type Scene } from "./scene";

const { SCHEMATHESIS_EXAMPLES: longRun, SCHEMATHESIS_SEED: seed = "1" } = process.env;
const DEPTH = longRun
  ? ["--phases", "coverage,fuzzing", "--max-examples", longRun]
  : ["--phases", "fuzzing", "--max-examples", "5"];
const INGEST_OPERATIONS = 2;

async function runSchemathesis(url: string, scene: Scene): Promise<{ exitCode: number; report: string }> {
  const folder = temporaryFolder();
  const config = ["--config-file", join(import.meta.dirname, "schemathesis.toml")];
  const run = ["run", join(packageRoot, "docs/openapi.json"), "--url", url, "--seed", seed, ...DEPTH];
  const child = spawn(PYTHON, ["-m", "schemathesis.cli", "--no-color", ...config, ...run], {
    cwd: folder.path,
    env: {
      ...process.env,
      SCENE: JSON.stringify(scene),
      PYTHONPATH: import.meta.dirname,
      // The order of a set would otherwise change what a seed generates.
      PYTHONHASHSEED: "0",
      no_proxy: "127.0.0.1",
    },
  });
  const exited = once(child, "close");
  onTestFinished(async () => void (child.kill("SIGKILL"), await exited, folder.remove()));
  const [stdout, stderr, [exitCode]] = await Promise.all([text(child.stdout), text(child.stderr), exited]);
  return { exitCode, report: stdout + stderr };
}

test(
  "every operation answers generated requests as the OpenAPI document says",
  { timeout: longRun ? 0 : 300_000 },
  async () => {
    const env = {
      NODE_OPTIONS: `--import=${pathToFileURL(join(import.meta.dirname, "loopback-only.mjs"))}`,
      POSTERN_API_RATE_LIMIT: "1000000",
      POSTERN_MAX_ENDPOINTS: "50",
    };
    const [product, receiver] = await Promise.all([startProduct({ env }), startReceiver()]);
    onTestFinished(() => product.stop().then(receiver.stop));

    const { exitCode, report } = await runSchemathesis(product.url, await setScene(product, receiver.url));

    expect(product.output().match(/Kept from reaching .*/g), "Have hooks.py replace the field").toBeNull();
    expect(exitCode, report).toBe(0);
    expect(report).toContain(`Tested: ${OPERATIONS.length + INGEST_OPERATIONS}\n`);
    expect((await product.api("GET", "/v1/workspace")).status).toBe(200);
  },
);
