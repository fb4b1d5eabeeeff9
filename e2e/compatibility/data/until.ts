import { setTimeout as sleep } from "node:timers/promises";
import type { Caller } from "./installation";

/** Longer than the slowest chore's period, which is a minute. */
const PATIENCE_MS = 90_000;

/** Waits for a state, also where there is no Vitest to do it. */
export async function until(what: string, isSo: () => unknown) {
  const deadline = performance.now() + PATIENCE_MS;
  while (!(await isSo())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
    await sleep(50);
  }
}

export function untilInboxIsCurrent(caller: Caller) {
  return until("the inbox has applied every event", async () => {
    const inbox = await caller.get("/v1/inbox");
    return !inbox.is_rebuilding && inbox.applied_seq === inbox.last_seq;
  });
}
