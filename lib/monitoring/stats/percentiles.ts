import { middleOfBin, sumOf } from "@/lib/base/counting/measures";
import type { Percentiles } from "./schemas";

export function percentilesOf(bins: [bin: string, amount: number][]): Percentiles | null {
  const total = sumOf(bins);
  if (total === 0) return null;
  const ascending = bins.toSorted(([left], [right]) => Number(left) - Number(right));
  const at = (percent: number): number => {
    let seen = 0;
    return middleOfBin(
      Number(ascending.find(([, amount]) => (seen += amount) * 100 >= total * percent)?.[0]),
    );
  };
  return { p50: at(50), p95: at(95), p99: at(99) };
}
