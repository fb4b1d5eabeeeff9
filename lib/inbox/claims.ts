type IdKind = "wa_id" | "user_id";
export type ClaimKind = IdKind | "name" | "username" | "address_book_name";

/** Something that an event said about a person. A contact keeps every id, and the latest of each name. */
export interface Claim {
  kind: ClaimKind;
  /** Null withdraws a name. */
  value: string | null;
  /** Meta's time. The latest claim of a kind is the one shown. */
  at: number;
  /** The last event that gave it, with which it expires. */
  seq: number;
}

export type Profile = Record<ClaimKind, string | null>;

export function isId({ kind }: Claim): boolean {
  return kind === "wa_id" || kind === "user_id";
}

export function keyOf(kind: ClaimKind | "id", value: string | null): string {
  return `${kind}:${value}`;
}

export function idKeysOf(claims: Claim[]): string[] {
  return claims.filter(isId).map(({ kind, value }) => keyOf(kind, value));
}

/** All that leads to a contact. */
export function keysOf({ claims, mergedIds }: { claims: Claim[]; mergedIds: string[] }): string[] {
  return [...idKeysOf(claims), ...mergedIds.map((id) => keyOf("id", id))];
}

export function absorb(claims: Claim[], claim: Claim): void {
  const held = claims.find(
    ({ kind, value }) => kind === claim.kind && (value === claim.value || !isId(claim)),
  );
  if (!held) claims.push({ ...claim });
  else if (held.value === claim.value) {
    held.at = Math.max(held.at, claim.at);
    held.seq = Math.max(held.seq, claim.seq);
  } else if (claim.at > held.at || (claim.at === held.at && claim.seq >= held.seq))
    Object.assign(held, claim);
}

export function profileOf(claims: Claim[]): Profile {
  const latest = (kind: ClaimKind): string | null => {
    let best: Claim | undefined;
    for (const claim of claims) {
      if (claim.kind !== kind) continue;
      if (!best || claim.at > best.at || (claim.at === best.at && `${claim.value}` > `${best.value}`))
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
