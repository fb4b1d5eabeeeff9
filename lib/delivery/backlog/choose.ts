import { join, sql, type Sql } from "@/lib/base/db/sql";
import type { EndpointKey } from "@/lib/base/queue/queues";
import { PRIORITY, QUEUES, queuesOf } from "./rows";

export interface LeaseHolder extends EndpointKey {
  /** The process's own random number. */
  leaseId: number;
}

/**
 * - `due`: by priority, and within one the longest due first.
 * - `probes`: for the tick of an open circuit, the least tried first.
 * - `held`: a delivery that was made already leased, so that no worker takes it first.
 */
export type LeaseChoice = "due" | "probes" | "held";

export interface ChoiceTerms {
  choice: LeaseChoice;
  now: Date;
  limit: number;
  /** Deliveries of later events are left waiting. */
  throughSeq: number;
  /** Places that are kept for the lower priorities, if they have anything due. */
  reserved: { live: number; replay: number };
}

const COLUMNS = sql`ctid AS place, delivery_id, event_seq, due_at, attempt_count, priority, line`;

function dueIn(queue: Sql, { endpointId }: LeaseHolder, { now }: ChoiceTerms, limit: Sql): Sql {
  return sql`SELECT * FROM (
    SELECT ${COLUMNS} FROM backlog WHERE endpoint_id = ${endpointId}::uuid AND ${queue} AND due_at <= ${now}
    ORDER BY due_at LIMIT ${limit} FOR UPDATE SKIP LOCKED) queue`;
}

const CHOICES: Record<LeaseChoice, (holder: LeaseHolder, terms: ChoiceTerms, limit: Sql) => Sql> = {
  due(holder, terms, limit) {
    const longestDue = (priority: number, room: Sql): Sql => sql`
      SELECT * FROM (
        SELECT * FROM (${join(
          Object.values(queuesOf(priority)).map((queue) => dueIn(queue, holder, terms, room)),
          " UNION ALL ",
        )}) queues
        ORDER BY due_at LIMIT ${room}
      ) first WHERE event_seq <= ${terms.throughSeq}::bigint`;
    const count = (rows: Sql): Sql => sql`(SELECT count(*) FROM ${rows} counted)`;
    const kept = (name: keyof ChoiceTerms["reserved"]): Sql =>
      count(sql`(${longestDue(PRIORITY[name], sql`${terms.reserved[name]}::bigint`)})`);
    return sql`
      room AS MATERIALIZED (SELECT ${limit} - ${kept("replay")} AS for_live, ${kept("live")} AS kept_for_live),
      people AS (${longestDue(PRIORITY.person, sql`(SELECT greatest(for_live - kept_for_live, 0) FROM room)`)}),
      live AS (
        SELECT * FROM people UNION ALL
        ${longestDue(PRIORITY.live, sql`(SELECT greatest(for_live - ${count(sql`people`)}, 0) FROM room)`)}),
      due AS (SELECT * FROM live UNION ALL ${longestDue(PRIORITY.replay, sql`${limit} - ${count(sql`live`)}`)})`;
  },
  probes(holder, terms, limit) {
    const untried = QUEUES.map((queues) => dueIn(queues.untried, holder, terms, limit));
    const tried = dueIn(
      sql`attempt_count <> 0 AND attempt_count = tries AND priority = rank`,
      holder,
      terms,
      limit,
    );
    // Each branch is read only until the limit is reached, and in the order written.
    return sql`due AS (
      ${join(untried, " UNION ALL ")} UNION ALL
      SELECT tried.* FROM (
        SELECT tries, unnest(${Object.values(PRIORITY)}::smallint[]) AS rank FROM generate_series(1, (
          SELECT attempt_count FROM backlog WHERE endpoint_id = ${holder.endpointId}::uuid AND attempt_count <> 0
          ORDER BY attempt_count DESC LIMIT 1)) tries
      ) rungs, LATERAL (${tried}) tried
      LIMIT ${limit})`;
  },
  held: ({ endpointId, leaseId }, { now }, limit) => sql`due AS (
    SELECT ${COLUMNS} FROM backlog
    WHERE endpoint_id = ${endpointId}::uuid AND lease_id = ${leaseId} AND due_at > ${now} ORDER BY due_at LIMIT ${limit} FOR UPDATE)`,
};

/** Clauses for a WITH, of which `due` holds the rows that a lease is to take, locked. */
export function choosing(holder: LeaseHolder, terms: ChoiceTerms): Sql {
  return CHOICES[terms.choice](holder, terms, sql`${terms.limit}::bigint`);
}
