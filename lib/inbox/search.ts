import { Prisma } from "@/lib/base/db/generated/client";
import type { Claim } from "./claims";

const MAX_WORDS = 12;
const MAX_WORD_LENGTH = 32;
const SHORTEST_NUMBER_ENDING = 4;
const WRITTEN_WITHOUT_SPACES = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;
const PHONE_PUNCTUATION = /^tel:|\(0\)|[\s\p{Cf}\p{Pd}().+/]/giu;

/** In lower case and without accents. An emoji is a word. */
function wordsOf(text: string): string[] {
  const plain = text
    .normalize("NFKD")
    .replace(/[\p{M}'’]/gu, "")
    .normalize("NFC")
    .toLowerCase();
  return (plain.match(/[\p{L}\p{N}]+|\p{Extended_Pictographic}/gu) ?? [])
    .slice(0, MAX_WORDS)
    .map((word) => [...word].slice(0, MAX_WORD_LENGTH).join(""));
}

/** The index finds terms by their start, so a word's endings make it findable by its middle. */
function endingsOf(word: string, shortest: number): string[] {
  const letters = [...word];
  return letters
    .slice(0, Math.max(1, letters.length - shortest + 1))
    .map((_, start) => letters.slice(start).join(""));
}

export function termsOf(claims: Claim[]): string[] {
  const terms = claims.flatMap(({ kind, value }) =>
    wordsOf(value ?? "").flatMap((word) => {
      if (kind === "wa_id") return endingsOf(word, SHORTEST_NUMBER_ENDING);
      return WRITTEN_WITHOUT_SPACES.test(word) ? endingsOf(word, 1) : word;
    }),
  );
  return [...new Set(terms)];
}

/** The digits of a phone number however it was typed, or undefined for anything else. */
export function phoneDigits(typed: string): string | undefined {
  return /^\d+$/.exec(typed.normalize("NFKC").replace(PHONE_PUNCTUATION, ""))?.[0];
}

/** A `tsquery` for the contacts that a search means. Undefined when it holds nothing to look for. */
function searchQuery(typed: string): string | undefined {
  // Zeros that begin a number are for dialling, unless they are the middle of one.
  const digits = phoneDigits(typed);
  const spellings = digits ? [digits, digits.replace(/^0+/, "")] : [typed];
  const queries = spellings.map((text) =>
    wordsOf(text)
      .map((word) => `'${word}':*`)
      .join(" & "),
  );
  return queries.filter(Boolean).join(" | ") || undefined;
}

/** SQL over `contacts k`. */
export function searchCondition(typed: string): Prisma.Sql {
  const query = searchQuery(typed);
  return query === undefined ? Prisma.sql`FALSE` : Prisma.sql`k.terms @@ ${query}::tsquery`;
}
