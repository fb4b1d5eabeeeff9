import { join } from "node:path";
import { Worker } from "node:worker_threads";
import type { Logger } from "pino";
import { MINUTE, SECOND } from "@/lib/base/clock";
import { packageRoot } from "@/lib/base/config/package";
import { OVERRAN, startStopwatch } from "./limits";
import type { Run } from "./run-code";
import { WaitingJobs, type Job } from "./waiting-jobs";

/** What a thread is sent. */
export type Batch = Pick<Job, "code"> & { inputs: Job["input"][] };
/** What it sends back: a run for each input that it got to, and then that it is idle. */
export type Report = Run | "idle";

/** QuickJS looks at the time only between its own steps, and one of those can be long. The thread is then ended. */
const STUCK_MS = SECOND;
const END_WHEN_IDLE_MS = MINUTE;

/** One thread that runs transforms. It is started when it is needed, and replaced if code breaks or blocks it. */
export class Sandbox {
  private readonly waiting = new WaitingJobs();
  private thread: Worker | undefined;
  private isIdle = false;
  /** The first is running. */
  private batch: Job[] = [];
  private spentMs: (() => number) | undefined;
  private watchdog: NodeJS.Timeout | undefined;

  /** When a job's turn comes and `takes` says no, it ends with no run. */
  constructor(
    private readonly log: Logger,
    private readonly takes: (job: Job) => boolean = () => true,
  ) {}

  /** Gives nothing if the job could not be started in time, which is no fault of its code. */
  run(job: Omit<Job, "resolve">): Promise<Run | undefined> {
    return new Promise((resolve) => {
      this.waiting.add({ ...job, resolve });
      this.thread ??= this.start();
      // Later, so that the jobs of one lease travel together.
      if (this.isIdle) setImmediate(() => this.sendBatch());
    });
  }

  private start(): Worker {
    // Turbopack takes `new Worker(…)` for a module of its own bundle, and rewrites the path.
    const thread: Worker = Reflect.construct(Worker, [
      join(packageRoot, "dist/sandbox.js"),
      { env: {}, execArgv: [], stderr: true },
    ]);
    thread.stderr.resume();
    let quietSince = performance.now();
    thread.on("message", (report: Report) => {
      quietSince = performance.now();
      if (thread === this.thread) this.onReport(report);
    });
    thread.on("error", (err) => {
      if (thread !== this.thread) return;
      if (this.batch.length > 0) return this.replace("The code ran out of memory or stack.");
      this.log.error({ err }, "The sandbox for transforms could not be started");
      for (let jobs; (jobs = this.waiting.takeBatch()).length > 0;) for (const job of jobs) job.resolve();
      this.replace();
    });
    this.watchdog = setInterval(() => {
      if (this.batch.length > 0 && (this.spentMs?.() ?? 0) > STUCK_MS) this.replace(OVERRAN);
      else if (this.isIdle && performance.now() - quietSince > END_WHEN_IDLE_MS) this.replace();
    }, STUCK_MS / 4).unref();
    thread.unref();
    return thread;
  }

  private onReport(report: Report): void {
    if (report !== "idle") return this.finish(report);
    this.putBack();
    this.isIdle = true;
    // After the callers of the last batch have heard, since `takes` may depend on it.
    setImmediate(() => this.sendBatch());
  }

  private sendBatch(): void {
    if (!this.isIdle) return;
    this.batch = this.waiting.takeBatch();
    const [first] = this.batch;
    if (!first) return;
    if (!this.takes(first)) {
      for (const job of this.batch) job.resolve();
      return this.sendBatch();
    }
    this.isIdle = false;
    this.spentMs = startStopwatch();
    this.thread?.postMessage({
      code: first.code,
      inputs: this.batch.map(({ input }) => input),
    } satisfies Batch);
  }

  private finish(run: Run): void {
    const job = this.batch.shift();
    if (!job) return;
    this.waiting.charge(job, Math.max(run.spentMs, this.spentMs?.() ?? 0));
    this.spentMs = startStopwatch();
    job.resolve(run);
  }

  private putBack(): void {
    for (const job of this.batch.splice(0).reverse()) this.waiting.add(job, "first");
  }

  /** Ends the thread. If it was running code, that fails with `error`, and a new thread takes the rest. */
  private replace(error?: string): void {
    clearInterval(this.watchdog);
    void this.thread?.terminate();
    this.isIdle = false;
    if (error) this.finish({ error, logs: [], spentMs: STUCK_MS });
    this.putBack();
    this.thread = error ? this.start() : undefined;
  }
}
