import { InvalidArgumentError } from "commander";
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

export function eventTypes(text: string, earlier: string[] = []): string[] {
  const patterns = words(text, earlier);
  const problem = patterns.map(checkEventTypePattern).find(Boolean);
  if (problem) throw new InvalidArgumentError(problem);
  return patterns;
}
