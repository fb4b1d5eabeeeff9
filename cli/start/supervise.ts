import { fork, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { watchFile } from "node:fs";
import { constants, getPriority, setPriority } from "node:os";
import { join } from "node:path";
import { createBackOff } from "@/cli/system/back-off";
import { SECOND } from "@/lib/base/clock";
import type { Environment } from "@/lib/base/config/settings";
import { StartupError } from "@/lib/base/errors";
import { STOP_DEADLINE_MS, type ProcessReport } from "@/lib/base/process/run-process";
import type { Role } from "./roles";

export interface SuperviseOptions {
  environment: Environment;
  /** Restart the process whenever its bundle changes. */
  watch: boolean;
  /** Run it at a lower priority than the other role. */
  lowPriority: boolean;
  warn(message: string): void;
}

export interface Supervised {
  /** The first start's outcome. A failure then is a mistake in the setup, so it is not tried again. */
  ready: Promise<{ setupUrl?: string }>;
  stop(): Promise<void>;
}

// With V8's small default for new objects, a batch of events would outlive a collection and be copied. And on a busy
// machine, a collection on several threads waits for the slowest of them.
const YOUNG_HEAP_FLAGS = ["--max-semi-space-size=32", "--no-parallel-scavenge"];
// Where memory is plentiful, V8 would let garbage grow to three times the live heap before it collects.
const V8_FLAGS = [...YOUNG_HEAP_FLAGS, "--heap-growing-percent=60"];

// Left to choose these, glibc raises them after the first large block, and then keeps some 40 MB that is free.
const MALLOC_LIMITS: Environment = {
  MALLOC_MMAP_THRESHOLD_: String(2 ** 20),
  MALLOC_TRIM_THRESHOLD_: String(2 ** 21),
};

/** Meta waits for the web process, and nobody for the worker, which thus fills the gaps between commits. */
function lowerPriority({ pid }: ChildProcess): void {
  const { PRIORITY_BELOW_NORMAL, PRIORITY_LOW } = constants.priority;
  if (pid !== undefined) setPriority(pid, Math.min(getPriority() + PRIORITY_BELOW_NORMAL, PRIORITY_LOW));
}

/** Name look-ups get half of libuv's threads. With its default of four, two that hang would hold up all others. */
export function withThreadPool(environment: Environment): Environment {
  return { ...environment, UV_THREADPOOL_SIZE: environment.UV_THREADPOOL_SIZE || "32" };
}

const isRunning = (child: ChildProcess): boolean => child.exitCode === null && child.signalCode === null;

async function end(child: ChildProcess): Promise<void> {
  if (!isRunning(child)) return;
  const kill = setTimeout(() => child.kill("SIGKILL"), STOP_DEADLINE_MS + 2 * SECOND);
  child.kill("SIGTERM");
  await once(child, "exit");
  clearTimeout(kill);
}

/** Runs one role in a process of its own, and starts it again whenever it dies. */
export function supervise(
  role: Role,
  { environment, watch, lowPriority, warn }: SuperviseOptions,
): Supervised {
  const bundle = join(import.meta.dirname, `${role}.js`);
  const nextWait = createBackOff();
  let child: ChildProcess;
  let restart: NodeJS.Timeout | undefined;
  let state: "starting" | "running" | "reloading" | "stopping" = "starting";

  const ready = new Promise<{ setupUrl?: string }>((resolve, reject) => {
    function onReport(report: ProcessReport): void {
      if (state !== "starting") {
        if (!report.ready) warn(report.reason);
      } else if (report.ready) {
        state = "running";
        resolve(report);
      } else {
        reject(new StartupError(report.reason));
      }
    }

    function onClose(exitCode: number | null, signal: string | null): void {
      const how = signal ?? `exit code ${exitCode}`;
      if (state === "starting") {
        reject(new StartupError(`The ${role} process stopped while starting (${how}).`));
      } else if (state === "reloading") {
        state = "running";
        launch();
      } else if (state === "running") {
        const wait = nextWait();
        warn(`The ${role} process stopped (${how}). Starting it again in ${wait / SECOND} s.`);
        restart = setTimeout(launch, wait);
      }
    }

    function launch(): void {
      child = fork(bundle, {
        env: withThreadPool({ ...MALLOC_LIMITS, ...environment }) as NodeJS.ProcessEnv,
        execArgv: [...V8_FLAGS, ...process.execArgv],
        stdio: ["ignore", "inherit", "inherit", "ipc"],
      });
      if (lowPriority) lowerPriority(child);
      child.on("message", onReport).on("close", onClose);
      child.on("error", (error) => warn(`The ${role} process: ${error.message}`));
    }

    launch();
  });

  if (watch) {
    watchFile(bundle, { interval: 200, persistent: false }, () => {
      if (state !== "running" || !isRunning(child)) return;
      state = "reloading";
      warn(`The code changed. Restarting the ${role} process.`);
      void end(child);
    });
  }

  return {
    ready,
    async stop() {
      state = "stopping";
      clearTimeout(restart);
      await end(child);
    },
  };
}
