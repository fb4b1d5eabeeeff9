import { MINUTE, SECOND } from "@/lib/base/clock";

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 10 * SECOND;

/** Gives the wait before each restart. It doubles while failures keep coming, and starts over after a calm minute. */
export function createBackOff(): () => number {
  let wait = 0;
  let lastFailure = -Infinity;
  return () => {
    const calm = performance.now() - lastFailure > MINUTE;
    lastFailure = performance.now();
    wait = calm ? FIRST_WAIT_MS : Math.min(wait * 2, LONGEST_WAIT_MS);
    return wait;
  };
}
