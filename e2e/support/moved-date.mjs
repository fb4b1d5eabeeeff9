// Loaded into each of the product's processes by movable-clock.ts.
import { openSync, readSync } from "node:fs";

// Read each time, so that a test moves the clock of every running process in one instant.
const clock = openSync(process.env.MOVABLE_CLOCK);
const offsetMs = new Float64Array(1);
const realNow = Date.now;
Date.now = () => {
  readSync(clock, offsetMs, { position: 0 });
  return realNow() + offsetMs[0];
};
globalThis.Date = new Proxy(Date, {
  construct: (RealDate, given, subclass) =>
    Reflect.construct(RealDate, given.length > 0 ? given : [Date.now()], subclass),
});
