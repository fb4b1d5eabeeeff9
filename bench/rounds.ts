import { measureRate, type Subject } from "./subjects";

const ROUNDS = 4;

export interface Comparison {
  first: number[];
  second: number[];
  /** The second's rate as a share of the first's, round by round. */
  shares: number[];
}

/** Takes turns, so that a machine whose speed drifts treats both alike. */
export async function compareRates(first: Subject, second: Subject, events: number): Promise<Comparison> {
  const comparison: Comparison = { first: [], second: [], shares: [] };
  for (let round = 0; round < ROUNDS; round++) {
    const [one, other] = [await measureRate(first, events), await measureRate(second, events)];
    comparison.first.push(one);
    comparison.second.push(other);
    comparison.shares.push(other / one);
  }
  return comparison;
}
