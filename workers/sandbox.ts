import { parentPort, type MessagePort } from "node:worker_threads";
import { loadEngine, runCode } from "@/lib/delivery/transforms/run-code";
import type { Batch, Report } from "@/lib/delivery/transforms/sandbox";

// The program of a sandbox's thread: see lib/delivery/transforms/sandbox.ts.

/** After this long it gives the rest of a batch back, so that others get their turn. */
const TURN_MS = 10;

const port = parentPort as MessagePort;
const engine = await loadEngine();
// WebAssembly is compiled as it is first used, which must not count against anybody's code.
runCode(engine, "export default (body) => ({ body })", "{}");

port.on("message", ({ code, inputs }: Batch) => {
  const endsAt = performance.now() + TURN_MS;
  for (const input of inputs) {
    port.postMessage(runCode(engine, code, input) satisfies Report);
    if (performance.now() > endsAt) break;
  }
  port.postMessage("idle" satisfies Report);
});
port.postMessage("idle" satisfies Report);
