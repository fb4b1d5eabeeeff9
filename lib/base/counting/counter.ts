import { MINUTE } from "@/lib/base/clock";
import { Columns } from "@/lib/base/db/columns";
import { sql, type Sql } from "@/lib/base/db/sql";

interface Delta {
  endpointId: string;
  at: Date;
  measure: string;
  amount: number;
}

const DELTAS = new Columns<Delta>({ endpointId: "uuid", at: "timestamptz", measure: "text", amount: "int8" });

/**
 * The one way that a statistic changes. Whoever changes something counts it here, and writes the counts in the
 * same transaction, so the figures are exact whatever crashes.
 */
export class Counter {
  /** A minute is the finest that statistics show, so changes within one are summed. */
  private readonly deltas = new Map<string, Delta>();

  constructor(private readonly workspaceId: string) {}

  /** `at` is in milliseconds. */
  add(endpointId: string, at: number, measure: string, amount = 1): void {
    const key = `${Math.floor(at / MINUTE)}${measure}${endpointId}`;
    const delta = this.deltas.get(key);
    if (!delta) return void this.deltas.set(key, { endpointId, at: new Date(at), measure, amount });
    delta.amount += amount;
    if (at > delta.at.getTime()) delta.at.setTime(at);
  }

  /** Writes the counts. It can stand alone, or end a statement that makes the changes. */
  toSql(): Sql {
    const deltas = [...this.deltas.values()].filter(({ amount }) => amount !== 0);
    return sql`
      INSERT INTO stat_deltas (workspace_id, endpoint_id, at, measure, amount)
      SELECT ${this.workspaceId}::uuid, * FROM ${DELTAS.of(deltas)} delta`;
  }
}
