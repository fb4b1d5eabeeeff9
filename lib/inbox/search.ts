import anyAscii from "any-ascii";
import { Prisma } from "@/lib/base/db/generated/client";
import { phoneDigits, spellingsOf } from "@/lib/whatsapp/phone-spellings";
import type { Claim } from "./claims";

const MAX_WORDS = 12;
const MAX_WORD_LENGTH = 32;
const SHORTEST_NUMBER_ENDING = 4;
const WRITTEN_WITHOUT_SPACES = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

const APOSTROPHES = /['‘’`´ʻʼ]/gu;

/** In lower case and without accents, and Latin letters such as ø and ß in plain ones. An emoji is a word. */
function wordsOf(text: string): string[] {
  const plain = text
    .replace(APOSTROPHES, "")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .normalize("NFC")
    .replace(/\p{sc=Latin}+/gu, (letters) => anyAscii(letters))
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

/** O'Brien is found by "obrien" and by "brien". */
export function termsOfName(name: string): string[] {
  const words = [...wordsOf(name), ...wordsOf(name.replace(APOSTROPHES, " "))];
  return [
    ...new Set(words.flatMap((word) => (WRITTEN_WITHOUT_SPACES.test(word) ? endingsOf(word, 1) : word))),
  ];
}

export function termsOf(claims: Claim[]): string[] {
  const terms = claims.flatMap(({ kind, value }) => {
    if (value === null || kind === "seen_by") return [];
    if (kind !== "wa_id") return termsOfName(value);
    return spellingsOf(value)
      .flatMap(wordsOf)
      .flatMap((word) => endingsOf(word, SHORTEST_NUMBER_ENDING));
  });
  return [...new Set(terms)];
}

/** A `tsquery` for the contacts or groups that a search means. Undefined when it holds nothing to look for. */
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

/** SQL over `contacts k` or `groups k`. */
export function searchCondition(typed: string): Prisma.Sql {
  const query = searchQuery(typed);
  return query === undefined ? Prisma.sql`FALSE` : Prisma.sql`k.terms @@ ${query}::tsquery`;
}
