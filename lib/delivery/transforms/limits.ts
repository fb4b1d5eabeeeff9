import { TRANSFORM_MEMORY_MIB, TRANSFORM_TIME_MS } from "./schemas";

export const OVERRAN = `The code ran for more than ${TRANSFORM_TIME_MS} ms.`;
export const OUT_OF_MEMORY = `The code needed more than ${TRANSFORM_MEMORY_MIB} MiB of memory.`;

function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * Gives the time since now, but no more than the process has spent on a processor. Code is then not blamed for a busy
 * or frozen machine.
 */
export function startStopwatch(): () => number {
  const [startedAt, spentBefore] = [performance.now(), processorMs()];
  return () => Math.min(performance.now() - startedAt, processorMs() - spentBefore);
}
