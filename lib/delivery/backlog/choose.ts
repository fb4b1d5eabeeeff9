import { join, raw, sql, type Sql } from "@/lib/base/db/sql";
import type { EndpointKey } from "@/lib/base/queue/queues";
import { DELIVERIES_OF_ENTRY } from "./bundles";
import { inOrder, PRIORITY, QUEUES, queuesOf } from "./rows";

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

/** The first `limit` deliveries of these rows. A row is read, and so locked, only when its turn comes. */
function deliveriesOf(where: Sql, limit: Sql, locking: Sql): Sql {
  return sql`SELECT * FROM (
    SELECT place, delivery_id AS row_id, members, id AS delivery_id, seq AS event_seq, due_at, attempt_count, priority, line
    FROM (SELECT ctid AS place, * FROM backlog WHERE ${where} ORDER BY due_at LIMIT ${limit} ${locking}) entry,
      LATERAL ${DELIVERIES_OF_ENTRY} delivery
    LIMIT ${limit}) queue`;
}

function dueIn(queue: Sql, { endpointId }: LeaseHolder, { now }: ChoiceTerms, limit: Sql): Sql {
  const where = sql`endpoint_id = ${endpointId}::uuid AND ${queue} AND due_at <= ${now}`;
  return deliveriesOf(where, limit, sql`FOR UPDATE SKIP LOCKED`);
}

/** One branch that runs for each priority is set up in a third of the time that a branch for each takes. */
const RANKS = raw(`unnest('{${Object.values(PRIORITY).join()}}'::smallint[]) rank`);

const CHOICES: Record<LeaseChoice, (holder: LeaseHolder, terms: ChoiceTerms, limit: Sql) => Sql> = {
  due(holder, terms, limit) {
    const { live, replay } = terms.reserved;
    const isReserved = sql`turn <= (ARRAY[0, ${live}::bigint, ${replay}::bigint])[priority + 1]`;
    const queues = inOrder([queuesOf(sql`rank`)]).map((queue) => dueIn(queue, holder, terms, limit));
    return sql`due AS (
      SELECT * FROM (
        SELECT * FROM (
          SELECT queues.*, row_number() OVER (PARTITION BY priority ORDER BY due_at, event_seq) AS turn
          FROM ${RANKS}, LATERAL (${join(queues, " UNION ALL ")}) queues
          WHERE event_seq <= ${terms.throughSeq}::bigint
        ) ranked
        ORDER BY CASE WHEN ${isReserved} THEN -priority ELSE priority END, turn LIMIT ${limit}
      ) first ORDER BY priority, turn)`;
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
  held({ endpointId, leaseId }, { now }, limit) {
    const where = sql`endpoint_id = ${endpointId}::uuid AND lease_id = ${leaseId} AND due_at > ${now}`;
    return sql`due AS (${deliveriesOf(where, limit, sql`FOR UPDATE`)})`;
  },
};

/** Clauses for a WITH, of which `due` holds the deliveries that a lease is to take, with their rows locked. */
export function choosing(holder: LeaseHolder, terms: ChoiceTerms): Sql {
  return CHOICES[terms.choice](holder, terms, sql`${terms.limit}::bigint`);
}
