import { spawnSync } from "node:child_process";
import { createInterface } from "node:readline";
import { runUntilStopped } from "@/cli/system/signals";
import { listen } from "@/lib/base/process/listen";
import { checkSignature } from "./check-signature";
import { createSink, type Answer, type Arrival } from "./create-sink";
import { arrivalAsJson, describeArrival } from "./describe-arrival";

export interface SinkCommandOptions {
  host: string;
  port: number;
  secret?: string;
  /** `true` is the option without a status. */
  fail?: number | true;
  hang?: boolean;
  /** The share of events that fail or hang. */
  rate?: number;
  json?: boolean;
}

function chooseAnswer({ fail, hang, rate }: SinkCommandOptions): Answer {
  const misbehaves = fail !== undefined || hang || rate !== undefined;
  if (!misbehaves || Math.random() >= (rate ?? 1)) return 200;
  if (hang) return "hang";
  return typeof fail === "number" ? fail : 500;
}

/** The shell suspends a background job that reads from its terminal. */
function mayReadInput(): boolean {
  if (!process.stdin.isTTY) return true;
  const { stdout } = spawnSync("ps", ["-o", "stat=", "-p", String(process.pid)], { encoding: "utf8" });
  return !stdout || stdout.includes("+");
}

function describeSecret(secret: string, latest: Arrival | undefined): string {
  if (!latest) return "Signatures are checked from now on.";
  return checkSignature(latest, [secret]) === "valid"
    ? "The last request's signature is verified with this secret. Signatures are checked from now on."
    : "This secret did not sign the last request. Paste another, or requests like it will get 401.";
}

export async function sinkCommand(options: SinkCommandOptions): Promise<void> {
  const secrets = options.secret ? [options.secret] : [];
  let latest: Arrival | undefined;
  const server = createSink({
    secrets,
    answerTo: () => chooseAnswer(options),
    onArrival(arrival) {
      latest = arrival;
      console.log(options.json ? arrivalAsJson(arrival) : describeArrival(arrival));
    },
  });

  await runUntilStopped(async () => {
    await listen(server, options, { host: "--host", port: "--port" });
    // An endpoint's secret exists only once the endpoint does, and creating it needs a running receiver.
    const takesInput = mayReadInput();
    if (takesInput) {
      createInterface({ input: process.stdin }).on("line", (line) => {
        const secret = line.trim();
        if (!secret) return;
        secrets.push(secret);
        console.error(describeSecret(secret, latest));
      });
    }
    const host = options.host.includes(":") ? `[${options.host}]` : options.host;
    console.error(`Listening. Create an endpoint with the URL http://${host}:${options.port}/`);
    console.error("Postern delivers to this machine only with POSTERN_ALLOWED_NETWORKS=127.0.0.0/8.");
    if (secrets.length === 0) {
      const how = takesInput
        ? "paste the endpoint's secret here and press Enter"
        : "start again with --secret";
      console.error(`To have signatures checked, ${how}.`);
    }
    return { stop: async () => server.close().closeAllConnections() };
  });
}
