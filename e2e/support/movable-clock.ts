import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/** A clock for every process that is started with `env`. Its file goes in `folder`. */
export function movableClock(folder: string) {
  const file = join(folder, "clock");
  writeFileSync(file, Float64Array.of(0));
  let offsetMs = 0;
  return {
    env: {
      NODE_OPTIONS: `--import=${pathToFileURL(join(import.meta.dirname, "moved-date.mjs"))}`,
      MOVABLE_CLOCK: file,
    },
    now: () => Date.now() + offsetMs,
    setOffset(milliseconds: number) {
      offsetMs = milliseconds;
      // In place, or a reader could find the file empty.
      writeFileSync(file, Float64Array.of(offsetMs), { flag: "r+" });
    },
  };
}
