/**
 * Amounts by measure.
 *
 * | Measure | Counts | At the time of |
 * |---|---|---|
 * | `received`, `duplicates` | Events, and further copies of them | The event |
 * | `live:<state>`, `replay:<state>` | Deliveries that are waiting, succeeded, dead or cancelled | The delivery |
 * | `recovered`, `superseded` | Dead and cancelled live deliveries that a replay made good | The delivery |
 * | `latency:<bin>` | Live deliveries by their time to success | The delivery |
 * | `attempt:<status or error>`, `response:<bin>` | Attempts by outcome, and by duration | The attempt |
 * | `deaths`, `unresolved` | What to send an alert about, and dead letters that need attention | Totals only |
 * | `ingest:<status>`, `ingest_within:<seconds>`, `ingest_us` | POSTs to ingest URLs, and their durations | Totals only |
 */
export type Counts = Record<string, number>;

/** The endpoint, or workspace, of a measure that has none. */
export const NOBODY = "00000000-0000-0000-0000-000000000000";

export function addCounts(sum: Counts, more: Counts): Counts {
  for (const measure in more) sum[measure] = (sum[measure] ?? 0) + (more[measure] ?? 0);
  return sum;
}

/** The measures `<family>:<member>`, by member. */
export function familyOf(counts: Counts, family: string): [member: string, amount: number][] {
  return Object.entries(counts)
    .filter(([measure, amount]) => amount !== 0 && measure.startsWith(`${family}:`))
    .map(([measure, amount]) => [measure.slice(family.length + 1), amount]);
}

export function sumOf(members: [string, number][]): number {
  return members.reduce((sum, [, amount]) => sum + amount, 0);
}

/** Durations are counted in bins, four to each doubling. Stored statistics rely on this scale. */
export function binOf(milliseconds: number): number {
  return Math.round(4 * Math.log2(Math.max(milliseconds, 1)));
}

export function middleOfBin(bin: number): number {
  return Math.round(2 ** (bin / 4));
}
