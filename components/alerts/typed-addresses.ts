export interface TypedAddress {
  /** It need not be an address. The API is the judge of that. */
  text: string;
  line: number;
}

const PARTS = /<[^<>]*>|"[^"]*"|[^\s,;<>"]+|[;<>"]/g;

function entriesIn(line: string): string[] {
  const entries: string[] = [];
  // Words that are a name if an address in angle brackets follows, as in `Doe, Jo <jo@example.com>`.
  let words: string[] = [];
  function keepWords(): void {
    if (words.length > 0) entries.push(words.join(" "));
    words = [];
  }
  for (const part of line.match(PARTS) ?? []) {
    const inner = part.replace(/^[<"](.*)[>"]$/, "$1").trim();
    if (/^<.*>$/.test(part)) words = [];
    else if (part !== ";" && !/^\S+@\S+$/.test(inner)) {
      words.push(inner);
      continue;
    }
    keepWords();
    if (part !== ";") entries.push(inner);
  }
  keepWords();
  return entries;
}

/** Reads a list as it is typed, or pasted from a mail program or a spreadsheet's column. Repeats are dropped. */
export function typedAddresses(list: string): TypedAddress[] {
  const all = list
    .split("\n")
    .flatMap((line, index) => entriesIn(line).map((text) => ({ text, line: index + 1 })));
  return all.filter(
    ({ text }, index) => index === all.findIndex((other) => other.text.toLowerCase() === text.toLowerCase()),
  );
}
