import { isDeepStrictEqual } from "node:util";
import type { Fact, Identifiers } from "@/lib/whatsapp/fact";

const NO_IDENTIFIERS: Identifiers = {
  phoneNumberId: null,
  wabaId: null,
  wamid: null,
  waId: null,
  userId: null,
  groupId: null,
};

/** An event of Postern's own. Name the person in `identifiers` if `data` does, since erasure finds events by them. */
export function raisedFact(type: string, data: object, identifiers: Partial<Identifiers> = {}): Fact {
  return {
    ...NO_IDENTIFIERS,
    ...identifiers,
    type,
    dedupeKey: type === "message.outbound" ? "out:" : `${type}:`,
    data: JSON.stringify(data),
    isRaised: true,
  };
}

/** The former value of each field that differs, or undefined when none does. */
export function previousAttributes<Shown extends object>(
  before: Shown,
  now: Shown,
): Partial<Shown> | undefined {
  const changed = Object.entries(before).filter(
    ([key, value]) => !isDeepStrictEqual(value, now[key as keyof Shown]),
  );
  return changed.length > 0 ? (Object.fromEntries(changed) as Partial<Shown>) : undefined;
}
