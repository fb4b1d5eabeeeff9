import { hash } from "node:crypto";

const TIME_END = "evt_".length + 10;

/** An id that sorts by the time of the event that caused it, and is the same whenever that event is applied. */
export function derivedId(prefix: "con" | "cnv", eventId: string, ordinal: number): string {
  const tail = hash("sha256", `${prefix}${eventId}${ordinal}`).slice(0, 16).toUpperCase();
  return `${prefix}_${eventId.slice("evt_".length, TIME_END)}${tail}`;
}
