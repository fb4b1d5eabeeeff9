import { setTimeout as sleep } from "node:timers/promises";

/** Whether the condition came true in time. One that throws is not true yet, since parts of the stack come and go. */
export async function waitUntil(condition: () => unknown, patienceMs = 60_000) {
  const deadline = Date.now() + patienceMs;
  while (Date.now() < deadline) {
    if (await (async () => condition())().catch(() => false)) return true;
    await sleep(50);
  }
  return false;
}
