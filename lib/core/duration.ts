import { DAY, HOUR, MINUTE, SECOND } from "./clock";

const UNITS: Record<string, number> = { ms: 1, s: SECOND, m: MINUTE, h: HOUR, d: DAY };

/** Reads `250ms`, `30s`, `5m`, `24h` or `2d` as milliseconds. */
export function parseDuration(text: string): number | undefined {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)\s*(ms|s|m|h|d)$/.exec(text.trim().toLowerCase()) ?? [];
  const unitLength = UNITS[unit];
  return unitLength === undefined ? undefined : Math.round(Number(amount) * unitLength);
}
