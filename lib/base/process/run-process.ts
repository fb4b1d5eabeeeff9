import { SECOND } from "@/lib/base/clock";
import { StartupError } from "@/lib/base/errors";
import { LONGEST_TIMEOUT_MS } from "@/lib/base/http/answer";

export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** Longer than any delivery's deadline, so that attempts under way are recorded. */
export const STOP_DEADLINE_MS = LONGEST_TIMEOUT_MS + 10 * SECOND;

/** What a web or worker process tells its supervisor. */
export type ProcessReport = { ready: true; setupUrl?: string } | { ready: false; reason: string };

export interface RunningProcess {
  setupUrl?: string;
  stop(): Promise<void>;
}

function report(message: ProcessReport): Promise<unknown> {
  return new Promise((resolve) => (process.send ? process.send(message, resolve) : resolve(undefined)));
}

/** The life of a web or worker process: start, report, and stop on a signal or when the supervisor is gone. */
export async function runProcess(title: string, start: () => Promise<RunningProcess>): Promise<never> {
  process.title = title;
  const leave = (): never => process.exit(1);
  if (process.send && !process.connected) leave();
  process.once("disconnect", leave);

  const running = await start().catch(async (error: unknown) => {
    if (process.send && error instanceof StartupError) await report({ ready: false, reason: error.message });
    else console.error(error);
    return leave();
  });

  process.off("disconnect", leave);
  await new Promise((resolve) => {
    for (const event of [...STOP_SIGNALS, "disconnect"]) process.on(event, resolve);
    void report({ ready: true, setupUrl: running.setupUrl });
  });
  setTimeout(leave, STOP_DEADLINE_MS);
  await running.stop().catch((error: unknown) => {
    console.error(error);
    leave();
  });
  return process.exit(0);
}
