import { parsePhoneNumberFromString } from "libphonenumber-js/core";
import metadata from "libphonenumber-js/min/metadata";
import type { Person } from "./fact";

/** Enough to tell apart the countries that share a calling code, such as Britain and Jersey. */
const TELLING_DIGITS = 7;
const MAX_REMEMBERED = 20_000;

/** Parsing costs more than all else that is done to count a status. The keys are nobody's number. */
const remembered = new Map<string, string | null>();

function countryOfNumber(digits: string): string | null {
  const range = digits.slice(0, TELLING_DIGITS).padEnd(digits.length, "0");
  let country = remembered.get(range);
  if (country === undefined) {
    const number = parsePhoneNumberFromString(`+${range}`, metadata);
    // A range that is newer than the library goes to the main country of its calling code.
    country =
      number?.country ?? (number && metadata.country_calling_codes[number.countryCallingCode]?.[0]) ?? null;
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    remembered.set(range, country);
  }
  return country;
}

/** The ISO 3166 code of a person's phone number, or else the one that their user id begins with. */
export function countryOf({ waId, userId }: Person): string | null {
  const ofNumber = waId !== null && /^\d{7,15}$/.test(waId) ? countryOfNumber(waId) : null;
  return ofNumber ?? /^([A-Z]{2})\./.exec(userId ?? "")?.[1] ?? null;
}
