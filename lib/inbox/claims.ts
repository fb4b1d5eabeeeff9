import { spellingsOf } from "@/lib/whatsapp/phone-spellings";

export type IdKind = "wa_id" | "user_id";
type NameKind = "name" | "username" | "address_book_name";
/** `seen_by` is the phone number id of one of the business's numbers that knows the person. */
export type ClaimKind = IdKind | NameKind | "seen_by";

/** Something that an event said about a person. A contact keeps every id, and the latest of each name. */
export interface Claim {
  kind: ClaimKind;
  /** Null withdraws a name. */
  value: string | null;
  /** Meta's time. The latest claim of a kind is the one shown. */
  at: number;
  /** The last event that gave it, with which it expires. */
  seq: number;
  /** Of an address-book name: the phone number id whose address book has it. */
  book?: string | null;
  /** Of `seen_by`: that number's account. */
  wabaId?: string | null;
  /** Of an id: when the person was first seen with it. */
  since?: number;
  /** Of an id: when it last became theirs, or stopped being theirs, where that is known. */
  gainedAt?: number;
  lostAt?: number;
}

export type Profile = Record<IdKind | NameKind, string | null>;

export function isId({ kind }: Claim): boolean {
  return kind === "wa_id" || kind === "user_id";
}

/**
 * Release 0.1.0 took everyone with one phone number for one person, and its ids have no `since`. Such an id still
 * leads to its contact, but proves nothing until a rebuild has come to an event that gives it again.
 */
export function isProven({ since }: Claim): boolean {
  return since !== undefined;
}

export function isLost({ gainedAt = -Infinity, lostAt = -Infinity }: Claim): boolean {
  return lostAt > gainedAt;
}

export function keyOf(kind: ClaimKind | "id", value: string | null): string {
  return `${kind}:${value}`;
}

export function idKeysOf(claims: Claim[]): string[] {
  return claims.filter(isId).map(({ kind, value }) => keyOf(kind, value));
}

/** The keys under which someone with these ids may be known, a phone number's other spelling among them. */
export function keysToTry(claims: Pick<Claim, "kind" | "value">[]): string[] {
  const keys: string[] = [];
  for (const { kind, value } of claims) {
    if (kind === "user_id") keys.push(keyOf(kind, value));
    else if (kind === "wa_id") for (const number of spellingsOf(value ?? "")) keys.push(keyOf(kind, number));
  }
  return keys;
}

/** All that leads to a contact. */
export function keysOf({ claims, mergedIds }: { claims: Claim[]; mergedIds: string[] }): string[] {
  return [...idKeysOf(claims), ...mergedIds.map((id) => keyOf("id", id))];
}

export function valuesOf(claims: Claim[], wanted: ClaimKind): string[] {
  return claims.flatMap(({ kind, value }) => (kind === wanted && value !== null ? value : []));
}

export function findClaim(claims: Claim[], kind: ClaimKind, value: string | null): Claim | undefined {
  return claims.find((claim) => claim.kind === kind && claim.value === value);
}

function absorbId(held: Claim, claim: Claim): void {
  if (claim.since === undefined) return;
  if (held.since === undefined) held.at = claim.at;
  held.at = Math.max(held.at, claim.at);
  held.since = Math.min(held.since ?? Infinity, claim.since);
  if (claim.gainedAt !== undefined) held.gainedAt = Math.max(held.gainedAt ?? 0, claim.gainedAt);
  if (claim.lostAt !== undefined) held.lostAt = Math.max(held.lostAt ?? 0, claim.lostAt);
}

export function absorb(claims: Claim[], claim: Claim): void {
  const held =
    isId(claim) || claim.kind === "seen_by"
      ? findClaim(claims, claim.kind, claim.value)
      : claims.find(({ kind, book }) => kind === claim.kind && book === claim.book);
  if (!held) claims.push({ ...claim });
  else if (held.value === claim.value) {
    held.seq = Math.max(held.seq, claim.seq);
    if (isId(claim)) absorbId(held, claim);
    else held.at = Math.max(held.at, claim.at);
  } else if (claim.at > held.at || (claim.at === held.at && claim.seq >= held.seq))
    Object.assign(held, claim);
}

/** With `phoneNumberId`, as that number may see the person: it gets no name from another number's address book. */
export function profileOf(claims: Claim[], phoneNumberId?: string | null): Profile {
  const latest = (kind: ClaimKind): string | null => {
    let best: Claim | undefined;
    for (const claim of claims) {
      if (claim.kind !== kind || claim.value === null || isLost(claim)) continue;
      if (kind === "address_book_name" && phoneNumberId !== undefined && claim.book !== phoneNumberId)
        continue;
      if (!best || claim.at > best.at || (claim.at === best.at && claim.value > `${best.value}`))
        best = claim;
    }
    return best?.value ?? null;
  };
  return {
    wa_id: latest("wa_id"),
    user_id: latest("user_id"),
    name: latest("name"),
    username: latest("username"),
    address_book_name: latest("address_book_name"),
  };
}
