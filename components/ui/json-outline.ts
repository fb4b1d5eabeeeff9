import { isList, type Json, JsonObject } from "@/lib/whatsapp/json/value";

export type Branch = JsonObject | readonly Json[];

/** A branch shows this many children at a time. */
export const CHILDREN_PER_STEP = 100;
const LINES_AT_FIRST = 250;

export function isBranch(value: Json): value is Branch {
  return value instanceof JsonObject || isList(value);
}

export function sizeOf(branch: Branch): number {
  return isList(branch) ? branch.length : branch.members.size;
}

/** The first `count` children. Those of a list have no key. */
export function childrenOf(branch: Branch, count: number): [key: string | null, value: Json][] {
  if (isList(branch)) return branch.slice(0, count).map((item) => [null, item]);
  const children: [string, Json][] = [];
  for (const entry of branch.members) if (children.push(entry) === count) break;
  return children;
}

/** The branches to unfold at first, outermost first, so that a document of any size starts as a few screens. */
export function unfoldedAtFirst(root: Json): Set<Branch> {
  const unfolded = new Set<Branch>();
  const queue = [root];
  let lines = 0;
  for (const value of queue) {
    if (!isBranch(value)) continue;
    const cost = Math.min(sizeOf(value), CHILDREN_PER_STEP) + 1;
    if (lines + cost > LINES_AT_FIRST) continue;
    lines += cost;
    unfolded.add(value);
    queue.push(...childrenOf(value, CHILDREN_PER_STEP).map(([, child]) => child));
  }
  return unfolded;
}
