// JSON text holds no control character but white space, which leaves those free to stand for something else.
const OWN_CODES = ["\x01", "\x02", "\x03"];
/** Begins a code of two characters, of which the second is printable. */
const LEAD = "\x04";
const SHORT_CODES = [
  ..."\x05\x06\x07\x08\x0b\x0c\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f",
];
const CODES = [
  ...SHORT_CODES,
  ...Array.from({ length: 94 }, (_, index) => LEAD + String.fromCharCode(0x21 + index)),
];
const ANY_CODE = new RegExp(`${LEAD}.|[${OWN_CODES.join("")}${SHORT_CODES.join("")}]`, "g");

/** Up to three texts that a row holds in other columns, and so need not spell out again. */
export type OwnWords = readonly (string | null)[];

/**
 * Shortens JSON text for storing, by writing a code in place of each phrase that it knows. For a few hundred bytes
 * that costs a fraction of what zlib does, and what is no phrase stays as it was, so that SQL can still search it.
 * Text that was never packed unpacks to itself.
 */
export class Phrasebook {
  private readonly codes: Map<string, string>;
  private readonly phrases: Map<string, string>;
  private readonly anyPhrase: RegExp;

  /** A phrase's place in the list is its code, so the list may only grow at its end. The first 24 take one byte. */
  constructor(phrases: readonly string[]) {
    if (phrases.length > CODES.length) throw new Error(`A phrasebook holds ${CODES.length} phrases at most.`);
    this.codes = new Map(phrases.map((phrase, index) => [phrase, CODES[index] as string]));
    this.phrases = new Map([...this.codes].map(([phrase, code]) => [code, phrase]));
    const longestFirst = phrases.toSorted((one, other) => other.length - one.length);
    this.anyPhrase = new RegExp(longestFirst.map((phrase) => phrase.replace(/\W/g, "\\$&")).join("|"), "g");
  }

  pack(text: string, own: OwnWords = []): string {
    for (const [index, word] of own.entries())
      if (word) text = text.replaceAll(word, OWN_CODES[index] as string);
    return text.replace(this.anyPhrase, (phrase) => this.codes.get(phrase) as string);
  }

  /** `own` is as it was for `pack`, if that was given any. */
  unpack(packed: string, own: OwnWords = []): string {
    return packed.replace(
      ANY_CODE,
      (code) => this.phrases.get(code) ?? (own[OWN_CODES.indexOf(code)] as string),
    );
  }
}
