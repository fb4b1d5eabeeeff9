const LOCALE = "en-US";
const whole = new Intl.NumberFormat(LOCALE, { maximumFractionDigits: 0 });
const tenths = new Intl.NumberFormat(LOCALE, { maximumFractionDigits: 1 });
const compact = new Intl.NumberFormat(LOCALE, { notation: "compact", maximumFractionDigits: 1 });
const percent = new Intl.NumberFormat(LOCALE, { style: "percent", maximumFractionDigits: 1 });

export function formatNumber(value: number): string {
  return whole.format(value);
}

export function formatCompact(value: number): string {
  return compact.format(value);
}

/** Never rounds to 0% or 100%, since "100% delivered" must mean that nothing failed. */
export function formatPercent(ratio: number): string {
  if (ratio > 0 && ratio < 0.001) return "<0.1%";
  return percent.format(ratio < 1 ? Math.min(ratio, 0.999) : ratio);
}

export function formatCount(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatNumber(count)} ${count === 1 ? singular : plural}`;
}

export function formatBytes(bytes: number): string {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${tenths.format(bytes / 1024 ** power)} ${units[power]}`;
}

/** At most two units: `84 ms`, `1.2 s`, `4 min 30 s`, `23 h 59 min`, `2 d 4 h`. */
export function formatDuration(milliseconds: number): string {
  if (milliseconds < 999.5) return `${whole.format(milliseconds)} ms`;
  if (milliseconds < 9950) return `${tenths.format(milliseconds / 1000)} s`;
  const seconds = Math.round(milliseconds / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (minutes === 0) return `${seconds} s`;
  if (hours === 0) return twoUnits(minutes, "min", seconds % 60, "s");
  if (hours < 24) return twoUnits(hours, "h", minutes % 60, "min");
  return twoUnits(Math.floor(hours / 24), "d", hours % 24, "h");
}

function twoUnits(large: number, largeUnit: string, small: number, smallUnit: string): string {
  return small === 0 ? `${large} ${largeUnit}` : `${large} ${largeUnit} ${small} ${smallUnit}`;
}

/** `offset` is the moment minus now, so the past is negative. */
export function formatRelative(offset: number): string {
  const seconds = Math.floor(Math.abs(offset) / 1000);
  if (seconds < 5) return "just now";
  let span = `${Math.floor(seconds / 86_400)} d`;
  if (seconds < 60) span = `${seconds} s`;
  else if (seconds < 3600) span = `${Math.floor(seconds / 60)} min`;
  else if (seconds < 86_400) span = `${Math.floor(seconds / 3600)} h`;
  return offset < 0 ? `${span} ago` : `in ${span}`;
}

const DAY = { month: "short", day: "numeric" } as const;
const MINUTE = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
const TIME_STYLES = {
  day: DAY,
  date: { ...DAY, year: "numeric" },
  clock: MINUTE,
  time: { ...MINUTE, second: "2-digit" },
  minute: { ...DAY, ...MINUTE },
  second: { ...DAY, ...MINUTE, second: "2-digit" },
  full: { ...DAY, ...MINUTE, year: "numeric", second: "2-digit", timeZoneName: "short" },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

export type TimeStyle = keyof typeof TIME_STYLES;

/** In the viewer's zone, unless `timeZone` names another. */
export function formatTime(
  value: string | number | Date,
  style: TimeStyle = "second",
  timeZone?: string,
): string {
  return new Date(value).toLocaleString(LOCALE, { ...TIME_STYLES[style], timeZone });
}
