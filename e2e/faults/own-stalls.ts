const STALL_MS = 1000;

const stalls: { from: number; to: number }[] = [];
let lastBeatAt = Date.now();

setInterval(() => {
  const now = Date.now();
  if (now - lastBeatAt > STALL_MS) stalls.push({ from: lastBeatAt, to: now });
  lastBeatAt = now;
}, 100).unref();

/** The receivers live in this process. While it is kept from running, they really do fail to answer. */
export function receiversStalledDuring(from: number, to: number) {
  return stalls.some((stall) => stall.from < to && stall.to > from);
}
