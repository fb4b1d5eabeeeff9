import type { KnownNumber, Modes } from "@/lib/ingest/modes/modes";
import { displayNumberOf, phoneNumberIdOf } from "@/lib/whatsapp/identifiers";
import { JsonObject, member } from "@/lib/whatsapp/json/value";
import { fieldOf, type Part } from "@/lib/whatsapp/split-body";

/** These are about one number and can hold what a person wrote or chose, so they are never the account's. */
const PERSONAL_FIELD =
  /^(messages|smb_\w+|history|calls|group_\w+|messaging_handovers|standby|user_\w+|automatic_events)$/;

export interface SortedParts {
  stored: Part[];
  /** By direct number. */
  relayed: Map<KnownNumber, Part[]>;
  /** The direct numbers that a part may belong to, when it does not say. Such a part goes nowhere. */
  doubted: Set<KnownNumber>;
}

interface Verdict {
  store: boolean;
  relayTo: KnownNumber[];
  doubted?: KnownNumber[];
}

interface Account {
  direct: KnownNumber[];
  hasStored: boolean;
  byDisplayNumber: Map<string, KnownNumber>;
}

const STORE: Verdict = { store: true, relayTo: [] };

const digitsOf = (displayNumber: string): string => displayNumber.replace(/\D/g, "");
export const accountIdOf = ({ facts }: Part): string | null => facts[0]?.wabaId ?? null;

export function numberIdOf({ change }: Part): string | null {
  const value = member(change, "value");
  return value instanceof JsonObject ? phoneNumberIdOf(value) : null;
}

function accountOf(numbers: KnownNumber[], hasStoredInPost: boolean): Account {
  const direct = numbers.filter(({ directUrl }) => directUrl !== null);
  return {
    direct,
    hasStored: hasStoredInPost || direct.length < numbers.length,
    byDisplayNumber: new Map(
      numbers.flatMap((number) =>
        number.displayPhoneNumber ? [[digitsOf(number.displayPhoneNumber), number]] : [],
      ),
    ),
  };
}

function verdictFor(number: KnownNumber | undefined): Verdict {
  return number?.directUrl ? { store: false, relayTo: [number] } : STORE;
}

function mayBePersonal({ change }: Part): boolean {
  const field = fieldOf(change);
  return field === undefined || PERSONAL_FIELD.test(field);
}

function judgeWithoutId(part: Part, { direct, hasStored, byDisplayNumber }: Account): Verdict {
  if (direct.length === 0) return STORE;
  const displayNumber = displayNumberOf(member(part.change, "value"));
  const named = displayNumber === null ? undefined : byDisplayNumber.get(digitsOf(displayNumber));
  if (named) return verdictFor(named);
  if (!mayBePersonal(part)) return { store: hasStored, relayTo: direct };
  const canBeOnlyOne = direct.length === 1 && !hasStored;
  return canBeOnlyOne ? { store: false, relayTo: direct } : { store: false, relayTo: [], doubted: direct };
}

/** Decides for each change of a POST whether it is stored, relayed, or both. */
export function sortParts(modes: Modes, sourceId: string, parts: Part[]): SortedParts {
  const { numbers, directById } = modes;
  const ofClients = modes.clientsDirect.filter((number) => number.sourceId === sourceId);
  const isStored = (numberId: string | null): boolean => numberId !== null && !directById.has(numberId);
  const withStoredNumber = new Set(parts.filter((part) => isStored(numberIdOf(part))).map(accountIdOf));
  const accounts = new Map<string | null, Account>();

  function judge(part: Part): Verdict {
    const numberId = numberIdOf(part);
    if (numberId !== null) return verdictFor(directById.get(numberId));
    // What names no account either may concern any of the source's numbers.
    const wabaId = accountIdOf(part);
    if (wabaId === null && ofClients.length > 0 && mayBePersonal(part))
      return { store: false, relayTo: [], doubted: ofClients };
    const isMember = (number: KnownNumber): boolean =>
      wabaId === null ? number.sourceId === sourceId : number.wabaId === wabaId;
    const account = accounts.get(wabaId) ?? accountOf(numbers.filter(isMember), withStoredNumber.has(wabaId));
    accounts.set(wabaId, account);
    return judgeWithoutId(part, account);
  }

  const sorted: SortedParts = { stored: [], relayed: new Map(), doubted: new Set() };
  for (const part of parts) {
    const { store, relayTo, doubted = [] } = judge(part);
    if (store) sorted.stored.push(part);
    for (const number of doubted) sorted.doubted.add(number);
    for (const number of relayTo) {
      const earlier = sorted.relayed.get(number);
      if (earlier) earlier.push(part);
      else sorted.relayed.set(number, [part]);
    }
  }
  return sorted;
}
