import type { ChoiceTerms } from "@/lib/delivery/backlog/choose";
import { PRIORITY } from "@/lib/delivery/backlog/rows";

const LOWER = ["live", "replay"] as const;
const SHARE = 1 / 10;
/** So that a priority which had nothing to send cannot save up. */
const MAX_OWED = 2;

/** Keeps a tenth of an endpoint's sends for each lower priority, however few are taken at a time. */
export class Shares {
  private readonly owed = { live: 0, replay: 0 };

  reservedIn(limit: number): ChoiceTerms["reserved"] {
    const placesFor = (name: (typeof LOWER)[number]): number =>
      Math.min(Math.floor(this.owed[name] + limit * SHARE + 1e-9), limit);
    return { live: placesFor("live"), replay: placesFor("replay") };
  }

  /** The priorities that have a claim on the next send. */
  owedNext(): number[] {
    const reserved = this.reservedIn(1);
    return LOWER.filter((name) => reserved[name] > 0).map((name) => PRIORITY[name]);
  }

  note(taken: { priority: number }[]): void {
    for (const name of LOWER) {
      const had = taken.filter(({ priority }) => priority === PRIORITY[name]).length;
      this.owed[name] = Math.min(Math.max(this.owed[name] + taken.length * SHARE - had, 0), MAX_OWED);
    }
  }
}
