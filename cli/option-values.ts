import { readFileSync } from "node:fs";
import { InvalidArgumentError } from "commander";
import { parseDuration } from "@/lib/base/clock";
import { checkEventTypePattern } from "@/lib/whatsapp/subscriptions";

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text.trim()) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

/** Reads `0.3` or `30%`. */
export function share(text: string): number {
  const [, amount, percent] = /^(\d*\.?\d+)\s*(%?)$/.exec(text.trim()) ?? [];
  const value = Number(amount) / (percent ? 100 : 1);
  if (value <= 1) return value;
  throw new InvalidArgumentError("It must be a share such as 0.3 or 30%.");
}

export function httpUrl(text: string): string {
  const url = URL.parse(text.trim());
  if (url && /^https?:$/.test(url.protocol)) return url.href;
  throw new InvalidArgumentError("It must start with http:// or https://.");
}

export function trimmed(text: string): string {
  if (text.trim()) return text.trim();
  throw new InvalidArgumentError("It must not be empty.");
}

/** Comma-separated, and added to those of an earlier use of the option. */
export function words(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...trimmed(text.toLowerCase().replaceAll(",", " ")).split(/\s+/)];
}

/** For an option that can be used several times. */
export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, trimmed(text)];
}

export function eventTypes(text: string, earlier: string[] = []): string[] {
  const patterns = words(text, earlier);
  const problem = patterns.map(checkEventTypePattern).find(Boolean);
  if (problem) throw new InvalidArgumentError(problem);
  return patterns;
}

/** For an option that can also be turned off: `none` gives null. */
export function orNone<Value>(read: (text: string) => Value): (text: string) => { value: Value | null } {
  // Wrapped, since commander turns a null into an empty string.
  return (text) => ({ value: text.trim().toLowerCase() === "none" ? null : read(text) });
}

export function textOfFile(path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    throw new InvalidArgumentError(`It cannot be read (${(error as NodeJS.ErrnoException).code}).`);
  }
}

export function jsonOrFile(text: string): unknown {
  const json = text.trim().startsWith("{") ? text : textOfFile(text);
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new InvalidArgumentError(`It is not JSON: ${(error as Error).message}.`);
  }
}

export function duration(text: string): number {
  const milliseconds = parseDuration(text);
  if (milliseconds === undefined) throw new InvalidArgumentError("It must be a time such as 20s or 1500ms.");
  return milliseconds;
}
