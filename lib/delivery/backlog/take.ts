import { Columns } from "@/lib/base/db/columns";
import { sql, write, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { timeOfId } from "@/lib/base/ids";
import { insertingBundles, membersOf, piecesWithout, stemOf, type Bundle } from "./bundles";
import type { LeaseHolder } from "./choose";
import { PRIORITY, rowOf, type DeliveryKey } from "./rows";

/** A delivery that has been taken out of the backlog, and must now be settled. */
export interface TakenRow extends DeliveryKey {
  eventSeq: number;
  /** The time in its id, in milliseconds. */
  madeAt: number;
  attemptCount: number;
  horizonFrom: Date;
  priority: number;
  isReplay: boolean;
  line: number | null;
  pulledForward: boolean;
  /** Given if it comes from a bundle, and so has no row in `deliveries` yet. */
  eventType: string | null;
}

type Removed = Omit<TakenRow, "madeAt" | "isReplay"> & (Bundle | { members: null });

function remove(db: SqlRunner, places: Sql): Promise<Removed[]> {
  return db.$queryRaw`
    DELETE FROM backlog WHERE ctid = ANY (ARRAY(${places}))
    RETURNING endpoint_id AS "endpointId", delivery_id AS "deliveryId", event_seq::float8 AS "eventSeq",
      attempt_count AS "attemptCount", horizon_from AS "horizonFrom", priority, line::float8, pulled_forward AS "pulledForward",
      workspace_id AS "workspaceId", event_type AS "eventType", members, due_at AS "dueAt", lease_id::float8 AS "leaseId"`;
}

function deliveriesIn(row: Removed): TakenRow[] {
  const { endpointId, attemptCount, horizonFrom, priority, line, pulledForward, eventType } = row;
  const madeAt = timeOfId(row.deliveryId);
  const isReplay = priority === PRIORITY.replay;
  return (row.members === null ? [{ id: row.deliveryId, seq: row.eventSeq }] : membersOf(row)).map(
    ({ id, seq }) => ({
      endpointId,
      deliveryId: id,
      eventSeq: seq,
      madeAt,
      attemptCount,
      horizonFrom,
      priority,
      isReplay,
      line,
      pulledForward,
      eventType,
    }),
  );
}

/** Takes out all that is in the rows whose addresses `places` gives. */
export async function takeAt(db: SqlRunner, places: Sql): Promise<TakenRow[]> {
  return (await remove(db, places)).flatMap(deliveriesIn);
}

type Wanted = DeliveryKey & { attemptCount?: number };

/** Deliveries that may share a row, by the last digits of their ids. */
interface Kin {
  endpointId: string;
  stem: string;
  digits: string;
  attemptCount: number;
}

const KIN = new Columns<Kin>({ endpointId: "uuid", stem: "text", digits: "text", attemptCount: "int8" });

function kinAmong(wanted: Wanted[]): Kin[] {
  const kin = new Map<string, Kin>();
  for (const { endpointId, deliveryId, attemptCount = 0 } of wanted) {
    const stem = stemOf(deliveryId);
    const key = stem + attemptCount + endpointId;
    const own = kin.get(key) ?? { endpointId, stem, digits: "", attemptCount };
    kin.set(key, own);
    own.digits += deliveryId.slice(-1);
  }
  return [...kin.values()];
}

/** Takes out those of these deliveries whose rows meet `condition`, and puts back the rest of their bundles. */
async function takeWhere(db: SqlRunner, wanted: Wanted[], condition: Sql): Promise<TakenRow[]> {
  const rows = await remove(
    db,
    sql`SELECT place FROM ${KIN.of(kinAmong(wanted))} kin, LATERAL (
        SELECT ctid AS place, * FROM backlog
        WHERE endpoint_id = kin."endpointId" AND delivery_id BETWEEN kin.stem AND kin.stem || 'Z' ORDER BY delivery_id OFFSET 0
      ) found
      WHERE translate(kin.digits, coalesce(members, right(delivery_id, 1)), '') <> kin.digits AND ${condition}`,
  );
  const ids = new Set(wanted.map(({ deliveryId }) => deliveryId));
  const staying = rows.flatMap((row) => (row.members === null ? [] : piecesWithout(row, ids)));
  if (staying.length > 0) await write(db, insertingBundles(staying));
  return rows.flatMap(deliveriesIn).filter(({ deliveryId }) => ids.has(deliveryId));
}

/**
 * Takes out the deliveries that are still under this lease and at the attempt count that the holder saw. A late holder
 * gets none, and so cannot overwrite a newer outcome. The caller holds the endpoint's lock, if it still exists.
 */
export function takeLeased(
  db: SqlRunner,
  { endpointId, leaseId }: LeaseHolder,
  held: { deliveryId: string; attemptCount: number }[],
): Promise<TakenRow[]> {
  return takeWhere(
    db,
    held.map(({ deliveryId, attemptCount }) => ({ endpointId, deliveryId, attemptCount })),
    sql`lease_id = ${leaseId} AND attempt_count = kin."attemptCount" AND EXISTS (SELECT FROM endpoints WHERE id = ${endpointId}::uuid)`,
  );
}

const KEYS = new Columns<DeliveryKey>({ endpointId: "uuid", deliveryId: "text" });

/** Takes out those of these deliveries that are unfinished, leased or not. */
export async function takeUnfinished(db: SqlRunner, keys: DeliveryKey[]): Promise<TakenRow[]> {
  if (keys.length === 0) return [];
  const taken = await takeWhere(db, keys, sql`TRUE`);
  if (taken.length === keys.length) return taken;
  // A lease takes no endpoint's lock, so it may have moved a delivery to a row that the statement could not see.
  const moved = await db.$queryRaw<DeliveryKey[]>`
    SELECT wanted.* FROM ${KEYS.of(keys)} wanted, LATERAL ${rowOf(sql`wanted."endpointId"`, sql`wanted."deliveryId"`)} found`;
  return [...taken, ...(await takeUnfinished(db, moved))];
}
