import { SECOND } from "@/lib/base/clock";

const BEAT_MS = SECOND / 4;
const STANDSTILL_MS = 1.5 * SECOND;

let lastBeatAt = performance.now();
let lastStandstillEndedAt = -Infinity;

function beat(): void {
  const now = performance.now();
  if (now - lastBeatAt > STANDSTILL_MS) lastStandstillEndedAt = now;
  lastBeatAt = now;
}

setInterval(beat, BEAT_MS).unref();

/** Whether this process was frozen, swapped out or blocked at some point after `time`, on `performance.now()`. */
export function stoodStillSince(time: number): boolean {
  beat();
  return lastStandstillEndedAt >= time;
}
