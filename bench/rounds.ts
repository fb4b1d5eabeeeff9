import { measureRate, type Subject } from "./subjects";

const LEAD_IN_EVENTS = 3000;

export interface Turns {
  rounds: number;
  /** In each round. */
  events: number;
}

export interface Comparison {
  first: number[];
  second: number[];
  /** The second's rate as a share of the first's, round by round. */
  shares: number[];
}

/** A process that has sat out the other's round has shrunk its heap and closed its connections. */
async function runRound(subject: Subject, events: number): Promise<number> {
  await subject.prepare?.();
  await measureRate(subject, LEAD_IN_EVENTS);
  return measureRate(subject, events);
}

/** Takes turns, so that a machine whose speed drifts treats both alike. */
export async function compareRates(
  first: Subject,
  second: Subject,
  { rounds, events }: Turns,
): Promise<Comparison> {
  const comparison: Comparison = { first: [], second: [], shares: [] };
  for (let round = 0; round < rounds; round++) {
    const [one, other] = [await runRound(first, events), await runRound(second, events)];
    comparison.first.push(one);
    comparison.second.push(other);
    comparison.shares.push(other / one);
  }
  return comparison;
}
