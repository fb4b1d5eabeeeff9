import { SECOND } from "@/lib/base/clock";
import { STOP_SIGNALS } from "@/lib/base/process/run-process";

const INTERRUPTED = 130;

/** Leaving through `exit` lets its listeners stop the database and remove temporary files. */
export function exitOnSignal(): void {
  for (const signal of STOP_SIGNALS) process.on(signal, () => process.exit(INTERRUPTED));
}

/** Starts something, keeps it running until Ctrl-C or SIGTERM, then stops it. */
export async function runUntilStopped(start: () => Promise<{ stop(): Promise<void> }>): Promise<void> {
  // Leaving through `exit` lets its listeners stop the database and remove temporary files.
  let onSignal = (): void => process.exit(INTERRUPTED);
  for (const signal of STOP_SIGNALS) process.on(signal, () => onSignal());
  // A closed terminal or pipe is no reason to skip the clean stop.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

  const running = await start();
  await new Promise<void>((resolve) => (onSignal = resolve));
  // One Ctrl-C arrives twice, from the terminal and from npm. Only a later one means "now".
  setTimeout(() => (onSignal = () => process.exit(INTERRUPTED)), SECOND).unref();
  await running.stop();
}
