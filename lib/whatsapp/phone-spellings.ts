/** Where a mobile number is written with or without one digit: what comes before it, the digit, and the rest. */
const OPTIONAL_DIGITS = [
  // Brazil. A landline begins with 2 to 5, and has one spelling.
  { pattern: /^(55\d\d)(9?)([6-9]\d{7})$/, digit: "9" },
  // Mexico
  { pattern: /^(52)(1?)(\d{10})$/, digit: "1" },
  // Argentina
  { pattern: /^(54)(9?)(\d{10})$/, digit: "9" },
];

// Numbers copied from a chat carry invisible direction marks and odd hyphens.
const PHONE_PUNCTUATION = /^tel:|\(0\)|[\s\p{Cf}\p{Pd}().+/]/giu;

/** The digits of a phone number however it was typed, or undefined for anything else. */
export function phoneDigits(typed: string): string | undefined {
  return /^\d+$/.exec(typed.normalize("NFKC").replace(PHONE_PUNCTUATION, ""))?.[0];
}

/** People and Meta can differ by one digit in how they spell a number. Undefined for a number with one spelling. */
export function otherSpellingOf(number: string): string | undefined {
  for (const { pattern, digit } of OPTIONAL_DIGITS) {
    const parts = pattern.exec(number);
    if (parts) return `${parts[1]}${parts[2] ? "" : digit}${parts[3]}`;
  }
  return undefined;
}

/** The number itself comes first. */
export function spellingsOf(number: string): string[] {
  const other = otherSpellingOf(number);
  return other === undefined ? [number] : [number, other];
}
