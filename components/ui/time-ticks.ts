import { DAY, HOUR, MINUTE } from "@/lib/base/clock";
import type { TimeStyle } from "./format";

const SPACINGS = [10 * MINUTE, HOUR, 4 * HOUR, DAY, 5 * DAY];
const MOST_TICKS = 8;

/** The buckets that start a round stretch of the viewer's time, such as an hour or a day. */
export function timeTicks(starts: string[]): { ticks: string[]; style: TimeStyle } {
  const local = starts.map((start) => Date.parse(start) - new Date(start).getTimezoneOffset() * MINUTE);
  const span = (local.at(-1) ?? 0) - (local[0] ?? 0);
  const spacing = SPACINGS.find((length) => span / length <= MOST_TICKS) ?? 30 * DAY;
  const stretches = local.map((time) => Math.floor(time / spacing));
  return {
    ticks: starts.filter((_, index) => index > 0 && stretches[index] !== stretches[index - 1]),
    style: spacing < DAY ? "clock" : "day",
  };
}
