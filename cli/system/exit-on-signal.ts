import { STOP_SIGNALS } from "@/lib/base/process/run-process";

export const INTERRUPTED = 130;

/** Leaving through `exit` lets its listeners stop the database and remove temporary files. */
export function exitOnSignal(): void {
  for (const signal of STOP_SIGNALS) process.on(signal, () => process.exit(INTERRUPTED));
}
