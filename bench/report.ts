export interface Goal {
  must: number;
  aim: number;
}

export const missed: string[] = [];

export function percentile(values: number[], share: number): number {
  return (
    values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? NaN
  );
}

export function median(values: number[]): number {
  return (percentile(values, 0.4999) + percentile(values, 0.5)) / 2;
}

export function rounded(value: number): string {
  return value.toLocaleString("en", { maximumSignificantDigits: 3 });
}

function verdictOn(value: number, { must, aim }: Goal): string {
  const reaches = (bar: number): boolean => (aim > must ? value >= bar : value <= bar);
  return reaches(aim) ? "aim reached" : reaches(must) ? "must holds" : "MUST MISSED";
}

/** Prints a figure. Of several rounds it prints the median, and then each. */
export function report(name: string, figure: number | number[], unit: string, goal?: Goal): void {
  const value = median([figure].flat());
  const rounds = Array.isArray(figure) ? `  [${figure.map(rounded).join("; ")}]` : "";
  const verdict = goal ? `  ${verdictOn(value, goal)} (must ${goal.must}, aim ${goal.aim})` : "";
  if (verdict.includes("MISSED")) missed.push(name);
  console.log(`  ${name.padEnd(64)}${rounded(value).padStart(8)} ${unit}${rounds}${verdict}`);
}

export async function milliseconds(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}
