const BEAT_MS = 100;
const STALL_MS = 1000;

const stalls: { from: number; to: number }[] = [];
let lastBeatAt = Date.now();

setInterval(() => {
  const now = Date.now();
  if (now - lastBeatAt > 3 * BEAT_MS) stalls.push({ from: lastBeatAt, to: now });
  lastBeatAt = now;
}, BEAT_MS).unref();

/** The receivers live in this process. While it is kept from running, at once or in pieces, they really do fail to answer. */
export function receiversStalledDuring(from: number, to: number) {
  const during = stalls.filter((stall) => stall.from < to && stall.to > from);
  return during.reduce((sum, stall) => sum + stall.to - stall.from, 0) > STALL_MS;
}
