import { parentPort, type MessagePort } from "node:worker_threads";
import { startEngine } from "@/lib/delivery/transforms/run-code";
import type { Batch, Report } from "@/lib/delivery/transforms/sandbox";

// The program of a sandbox's thread: see lib/delivery/transforms/sandbox.ts.

/** After this long it gives the rest of a batch back, so that others get their turn. */
const TURN_MS = 10;

const port = parentPort as MessagePort;
const runCode = await startEngine();

port.on("message", ({ code, inputs }: Batch) => {
  const endsAt = performance.now() + TURN_MS;
  for (const input of inputs) {
    port.postMessage(runCode(code, input) satisfies Report);
    if (performance.now() > endsAt) break;
  }
  port.postMessage("idle" satisfies Report);
});
port.postMessage("idle" satisfies Report);
