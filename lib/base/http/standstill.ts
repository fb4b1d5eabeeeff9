import { SECOND } from "@/lib/base/clock";

const BEAT_MS = SECOND / 4;
const STANDSTILL_MS = 1.5 * SECOND;
/** So that a process which is merely busy still sees that a receiver with a long timeout hangs. */
const STARVED_SHARE = 1 / 3;

let lastBeatAt = performance.now();
let lastStandstillEndedAt = -Infinity;
let lostMs = 0;

function beat(): void {
  const now = performance.now();
  if (now - lastBeatAt > STANDSTILL_MS) lastStandstillEndedAt = now;
  lostMs += Math.max(0, now - lastBeatAt - BEAT_MS);
  lastBeatAt = now;
}

setInterval(beat, BEAT_MS).unref();

/** Whether this process was frozen, swapped out or blocked at some point after `time`, on `performance.now()`. */
export function stoodStillSince(time: number): boolean {
  beat();
  return lastStandstillEndedAt >= time;
}

/** How long this process has been kept from running in all, by stalls of any length, as of its last beat. */
export function timeLost(): number {
  return lostMs;
}

/** Whether, within `spanMs` of `timeLost` giving `lostBefore`, short stalls have added up to a standstill. */
export function wasStarved(lostBefore: number, spanMs: number): boolean {
  beat();
  return lostMs - lostBefore > Math.max(STANDSTILL_MS, STARVED_SHARE * spanMs);
}
