import { Columns } from "@/lib/base/db/columns";
import { raw, sql, type Sql } from "@/lib/base/db/sql";
import { ID_DIGITS } from "@/lib/base/ids";

// A bundle is one row of the backlog that stands for several untried deliveries: those of one commit, to one endpoint,
// of one type. They have no rows in `deliveries` until they leave it. So a delivery that succeeds at once is written
// once, and one that has to wait costs a byte.
//
// A commit's events are cut into stretches, and `event_seq` is where the bundle's stretch begins. Its members' ids
// differ only in the last digit, which is their event's place in the stretch. `members` holds those digits in order,
// and `delivery_id` is the first member's id.
//
// When members leave, the rest is cut at each gap. No row's id thus lies between two members of another, and the
// order of the rows is the order of their deliveries.

export const STRETCH_EVENTS = ID_DIGITS.length;

export interface Bundle {
  workspaceId: string;
  endpointId: string;
  deliveryId: string;
  eventSeq: number;
  eventType: string;
  members: string;
  priority: number;
  dueAt: Date;
  horizonFrom: Date;
  leaseId: number | null;
}

const BUNDLES = new Columns<Bundle>({
  workspaceId: "uuid",
  endpointId: "uuid",
  deliveryId: "text",
  eventSeq: "int8",
  eventType: "text",
  members: "text",
  priority: "int8",
  dueAt: "timestamptz",
  horizonFrom: "timestamptz",
  leaseId: "int8",
});

export function insertingBundles(bundles: Bundle[]): Sql {
  return sql`
    INSERT INTO backlog (workspace_id, endpoint_id, delivery_id, event_seq, event_type, members, priority, due_at, horizon_from, lease_id)
    SELECT * FROM ${BUNDLES.of(bundles)} bundle`;
}

/** What the ids of one bundle share. */
export function stemOf(deliveryId: string): string {
  return deliveryId.slice(0, -1);
}

export function membersOf({ deliveryId, eventSeq, members }: Bundle): { id: string; seq: number }[] {
  const stem = stemOf(deliveryId);
  return [...members].map((digit) => ({ id: stem + digit, seq: eventSeq + ID_DIGITS.indexOf(digit) }));
}

/** What is left of a bundle once the deliveries in `leaving` are gone. */
export function piecesWithout(bundle: Bundle, leaving: ReadonlySet<string>): Bundle[] {
  const stem = stemOf(bundle.deliveryId);
  return bundle.members
    .replace(/./g, (digit) => (leaving.has(stem + digit) ? " " : digit))
    .split(" ")
    .filter((members) => members !== "")
    .map((members) => ({ ...bundle, deliveryId: stem + members.charAt(0), members }));
}

const DIGITS = raw(`'${ID_DIGITS}'`);

/** A subquery for the members that have these `digits` in the bundle named `entry`, as `id` and `seq`. */
export function membersAt(digits: Sql): Sql {
  return sql`(
    SELECT left(entry.delivery_id, -1) || digit AS id, entry.event_seq + strpos(${DIGITS}, digit) - 1 AS seq
    FROM unnest(string_to_array(${digits}, NULL)) digit)`;
}

/** SQL for the digit that the event at `seq` has in the stretch of the bundle named `entry`. */
export function digitOf(seq: Sql): Sql {
  return sql`substr(${DIGITS}, (${seq} - entry.event_seq)::int + 1, 1)`;
}

/** A subquery for the deliveries of the row named `entry`, whether it is a bundle or not: oldest first, as `id` and `seq`. */
export const DELIVERIES_OF_ENTRY = sql`(
  SELECT entry.delivery_id AS id, entry.event_seq AS seq WHERE entry.members IS NULL UNION ALL ${membersAt(sql`entry.members`)})`;

/** SQL for how many deliveries a row stands for. */
export const SIZE_OF_ROW = sql`coalesce(length(members), 1)`;
