import { decodeTime, encodeTime, monotonicFactory, TIME_LEN } from "ulid";

// The console reads ids too, so this must stay safe for the browser.

export type IdPrefix =
  | "evt"
  | "dlv"
  | "src"
  | "key"
  | "usr"
  | "lgn"
  | "inv"
  | "aud"
  | "rpl"
  | "alr"
  | "ach"
  | "acm"
  | "eml"
  | "req"
  | "conn"
  | "rly"
  | "aut"
  | "run"
  | "prt"
  | "tsk";

// The library's default asks the system for one random byte at a time, which dominates its cost.
const randomPool = new DataView(new ArrayBuffer(4096));
let randomPoolOffset = randomPool.byteLength;

function pooledRandom(): number {
  if (randomPoolOffset === randomPool.byteLength) {
    crypto.getRandomValues(new Uint8Array(randomPool.buffer));
    randomPoolOffset = 0;
  }
  return randomPool.getUint8(randomPoolOffset++) / 256;
}

let nextUlid = monotonicFactory(pooledRandom);
let lastTime = 0;

/** An id that sorts by `time`, and within one millisecond by the order of making. */
export function newId(prefix: IdPrefix, time: Date): string {
  // A monotonic factory ignores a time in its past, but time filters rely on the time inside an id.
  if (time.getTime() < lastTime) nextUlid = monotonicFactory(pooledRandom);
  lastTime = time.getTime();
  return `${prefix}_${nextUlid(lastTime)}`;
}

/** The digits of an id, in order. */
export const ID_DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/** An id but for its last digit, so that any digit makes it one. Stems sort among themselves as ids do. */
export function newIdStem(prefix: IdPrefix, time: Date): string {
  const id = newId(prefix, time);
  // Ids of one millisecond differ at their ends, so it is the first random digit that can go.
  const timeEnd = prefix.length + 1 + TIME_LEN;
  return id.slice(0, timeEnd) + id.slice(timeEnd + 1);
}

/** Sorts after every id made before `time` and before every other, so an index on ids serves time ranges. */
export function idBoundAt(prefix: IdPrefix, time: Date): string {
  return `${prefix}_${encodeTime(Math.max(0, time.getTime()))}`;
}

/** When an id was made, in milliseconds. */
export function timeOfId(id: string): number {
  return decodeTime(id.slice(id.indexOf("_") + 1));
}
