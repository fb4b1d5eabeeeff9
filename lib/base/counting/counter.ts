import { MINUTE } from "@/lib/base/clock";
import { Columns } from "@/lib/base/db/columns";
import { sql, type Sql } from "@/lib/base/db/sql";
import { NOBODY } from "./measures";

interface Delta {
  workspaceId: string;
  endpointId: string;
  at: Date;
  measure: string;
  amount: number;
}

const DELTAS = new Columns<Delta>({
  workspaceId: "uuid",
  endpointId: "uuid",
  at: "timestamptz",
  measure: "text",
  amount: "int8",
});

/**
 * The one way that a statistic changes. Whoever changes something counts it here, and writes the counts in the
 * same transaction, so the figures are exact whatever crashes.
 */
export class Counter {
  constructor(
    private readonly workspaceId: string,
    /** A minute is the finest that statistics show, so changes within one are summed. */
    private readonly deltas = new Map<string, Delta>(),
  ) {}

  /** A counter for another workspace, whose counts are written with these. */
  of(workspaceId: string): Counter {
    return new Counter(workspaceId, this.deltas);
  }

  /** `at` is in milliseconds. */
  add(endpointId: string, at: number, measure: string, amount = 1): void {
    const { workspaceId } = this;
    const key = `${Math.floor(at / MINUTE)}${measure}${endpointId === NOBODY ? workspaceId : endpointId}`;
    const delta = this.deltas.get(key);
    if (!delta)
      return void this.deltas.set(key, { workspaceId, endpointId, at: new Date(at), measure, amount });
    delta.amount += amount;
    if (at > delta.at.getTime()) delta.at.setTime(at);
  }

  /** Writes the counts. It can stand alone, or end a statement that makes the changes. */
  toSql(): Sql {
    const deltas = [...this.deltas.values()].filter(({ amount }) => amount !== 0);
    return sql`
      INSERT INTO stat_deltas (workspace_id, endpoint_id, at, measure, amount)
      SELECT * FROM ${DELTAS.of(deltas)} delta`;
  }
}
