import { phoneDigits } from "@/lib/whatsapp/phone-spellings";

/** One of the workspace's numbers. */
export interface OwnNumber {
  id: string;
  /** The phone number, or the id where Meta has not told it. */
  name: string;
}

/** Meta's ids are longer than this, and the groups of a phone number are shorter. */
const SHORTEST_BARE_ID = 10;
const SHORTEST_NATIONAL_NUMBER = 7;

function idOfPhone(typed: string, own: OwnNumber[]): string | undefined {
  const digits = phoneDigits(typed)?.replace(/^00/, "") ?? "";
  const national = typed.includes("+") ? "" : digits.replace(/^0/, "");
  const matches = own.filter(({ name }) => {
    const full = phoneDigits(name);
    return full === digits || (national.length >= SHORTEST_NATIONAL_NUMBER && full?.endsWith(national));
  });
  return matches.length === 1 ? matches[0]?.id : undefined;
}

/**
 * The ids in a typed list. A phone number of the workspace's becomes its id, and any other entry stays as it was
 * typed. So do the `stored` ones, whatever they look like, since nobody has typed them now.
 */
export function readNumbers(text: string, own: OwnNumber[], stored: string[] = []): string[] {
  const isId = (word: string): boolean => stored.includes(word) || own.some(({ id }) => id === word);
  const entries = text
    .split(/[,;\n]|(?<=\d)\s+(?=\+)/)
    .map((entry) => entry.trim())
    .filter(Boolean)
    .flatMap((entry) => {
      const words = entry.split(/\s+/);
      const areIds = words.every(
        (word) => isId(word) || (/^\d+$/.test(word) && word.length >= SHORTEST_BARE_ID),
      );
      return areIds ? words : [entry];
    });
  return [...new Set(entries.map((entry) => (isId(entry) ? entry : (idOfPhone(entry, own) ?? entry))))];
}

/** An entry that cannot be an id would match no event. */
export function checkNumbers(entries: string[], own: OwnNumber[], stored: string[] = []): string | undefined {
  const wrong = entries.find(
    (entry) => !/^\d+$/.test(entry) && !stored.includes(entry) && !own.some(({ id }) => id === entry),
  );
  return (
    wrong &&
    `${wrong} is not one of this workspace's numbers. Give its phone number id, from Meta's dashboard.`
  );
}

export function describeNumber(id: string, own: OwnNumber[]): string {
  const name = own.find((number) => number.id === id)?.name ?? "not known";
  return name === id ? id : `${id} (${name})`;
}
