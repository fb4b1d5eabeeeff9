import { after, SECOND } from "@/lib/base/clock";
import type { Services } from "@/lib/base/process/services";
import { trustedTime } from "@/lib/base/time/trusted-time";
import { cancelDeliveries } from "@/lib/delivery/backlog/cancel";
import type { LeaseChoice, LeaseHolder } from "@/lib/delivery/backlog/choose";
import {
  lease,
  parkAhead,
  type LeasedRow,
  type LeaseTerms,
  type Leasing,
} from "@/lib/delivery/backlog/lease";
import { lockEndpointRows } from "@/lib/delivery/backlog/rows";
import type { CancelReason } from "@/lib/delivery/backlog/schemas";
import type { Format, SendableEvent } from "@/lib/delivery/formats/format";
import { needsRaw } from "@/lib/delivery/requests/build-request";
import { openDestination } from "@/lib/delivery/requests/destination";
import { loadSnapshots } from "@/lib/delivery/snapshots/load-snapshots";
import { readBodies, smallBodyOf, toEvent } from "@/lib/log/store/read";
import { windowStartOf } from "@/lib/log/store/retention-window";
import type { SendableEndpoint } from "./endpoint-state";
import { leaseEnd, RECORD_WITHIN_MS } from "./lease-terms";
import { recordOutcomes } from "./record-outcomes";
import type { LeasedParcel } from "./send-window";
import { Shares } from "./shares";

export interface Lease {
  parcels: LeasedParcel[];
  /** Nothing else was due. */
  exhausted: boolean;
  /** It only parked deliveries, and others may be due behind those. */
  onlyParked: boolean;
}

/** Short, so that an erased body is not sent on from memory. */
const KEEP_BODIES_MS = SECOND;

const MAX_PARKED_AHEAD = 2000;

interface Leased {
  row: LeasedRow;
  event: SendableEvent;
}

/** Leases one endpoint's due deliveries and loads what they send. */
export class Leaser {
  /** The large bodies of the last lease. One POST can hold a thousand events, which take many leases. */
  private bodies = new Map<number | null, { bytes: Uint8Array; loadedAt: number }>();
  private readonly shares = new Shares();
  /** It grows while leases find nothing but deliveries that are behind another, so that a long line is soon parked. */
  private parkAhead = 0;

  constructor(
    private readonly services: Services,
    private readonly holder: LeaseHolder,
  ) {}

  async lease(
    endpoint: SendableEndpoint,
    limit: number,
    maxBytes: number,
    choice: LeaseChoice = endpoint.circuitOpenedAt ? "probes" : "due",
  ): Promise<Lease> {
    const { clock, vault } = this.services;
    const now = clock.now();
    const askedAt = performance.now();
    const isProbe = endpoint.circuitOpenedAt !== null;
    const includeRaw = needsRaw(endpoint);
    const destination = openDestination(vault, endpoint, now);
    const { format } = destination;
    const { rows, dueCount, parkedCount } = await this.leaseRows({
      choice,
      now,
      limit,
      maxBytes,
      includeRaw,
      throughSeq: format.needsSnapshot ? endpoint.snapshotsReach : Number.MAX_SAFE_INTEGER,
      reserved: this.shares.reservedIn(limit),
      isOrdered: endpoint.ordering !== "none",
      firstLeaseEnd: leaseEnd(now, endpoint, 1),
      retryLeaseEnd: leaseEnd(now, endpoint, 2),
    });
    this.shares.note(rows);
    const leased = rows.map((row) => ({ row, event: toEvent(row) }));
    const windowStart = windowStartOf(endpoint, trustedTime(endpoint.trustedAt, now));
    const sendable = await this.cancelUnsendable(leased, format, windowStart);
    if (includeRaw) await this.loadLargeBodies(sendable);
    const ready = format.needsSnapshot ? await this.withSnapshots(sendable) : sendable;

    // A slow lease uses up the time for recording first. After a freeze, its deliveries may be another's.
    const leasedAt = Math.min(performance.now(), askedAt + RECORD_WITHIN_MS);
    const rawOf = (row: LeasedRow): Uint8Array | null =>
      smallBodyOf(row) ?? this.bodies.get(row.bodySeq)?.bytes ?? null;
    return {
      onlyParked: this.parkAhead > 0,
      exhausted: dueCount < limit && dueCount === rows.length + parkedCount,
      parcels: ready.map(({ row, event }) => ({
        deliveryId: row.deliveryId,
        attemptCount: row.attemptCount,
        dueAt: new Date(row.dueAt),
        event,
        raw: includeRaw ? rawOf(row) : undefined,
        bytes: row.payloadBytes + (event.snapshot?.length ?? 0),
        destination,
        rules: endpoint,
        priority: row.priority,
        traceparent: row.traceparent,
        leasedAt,
        isProbe,
      })),
    };
  }

  private async leaseRows(terms: LeaseTerms): Promise<Leasing> {
    const { hotSql } = this.services;
    const { holder } = this;
    if (!terms.isOrdered) return lease(hotSql, holder, terms);
    const [, , leasing] = await hotSql.transaction((db) =>
      Promise.all([
        lockEndpointRows(db, holder.workspaceId, [holder.endpointId]),
        this.parkAhead > 0 && parkAhead(db, holder, { ...terms, limit: this.parkAhead }),
        lease(db, holder, terms),
      ]),
    );
    const foundOnlyBehind = leasing.rows.length === 0 && leasing.parkedCount > 0;
    this.parkAhead = foundOnlyBehind
      ? Math.min(4 * Math.max(this.parkAhead, terms.limit), MAX_PARKED_AHEAD)
      : 0;
    return leasing;
  }

  /** The purge or an erasure's task has yet to reach these, or the endpoint has changed its format. Gives the rest. */
  private async cancelUnsendable(leased: Leased[], format: Format, windowStart: Date): Promise<Leased[]> {
    const { hotSql, clock } = this.services;
    const { workspaceId, endpointId } = this.holder;
    const reasonFor = ({ event }: Leased): CancelReason | undefined => {
      if (event.createdAt < windowStart) return "payload_expired";
      if (event.data === null) return "contact_erased";
      return format.takes?.(event.type) === false ? "not_in_format" : undefined;
    };
    const reasons = leased.map(reasonFor);
    for (const reason of new Set(reasons)) {
      if (reason === undefined) continue;
      const keys = leased
        .filter((_, index) => reasons[index] === reason)
        .map(({ row }) => ({ endpointId, deliveryId: row.deliveryId }));
      await hotSql.transaction((db) => cancelDeliveries(db, { workspaceId, reason, now: clock.now() }, keys));
    }
    return leased.filter((_, index) => reasons[index] === undefined);
  }

  /** A delivery whose snapshot cannot be taken yet is given back untried. */
  private async withSnapshots(leased: Leased[]): Promise<Leased[]> {
    if (leased.length === 0) return [];
    const snapshots = await loadSnapshots(
      this.services,
      this.holder.workspaceId,
      leased.map(({ event }) => event.seq),
    );
    for (const { event } of leased) event.snapshot = snapshots.get(event.seq);
    const dueAt = after(this.services.clock.now(), SECOND);
    const waiting = leased
      .filter(({ event }) => !event.snapshot)
      .map(({ row: { deliveryId, attemptCount } }) => ({ deliveryId, attemptCount, dueAt }));
    if (waiting.length > 0) await recordOutcomes(this.services, this.holder, waiting);
    return leased.filter(({ event }) => event.snapshot);
  }

  private async loadLargeBodies(leased: Leased[]): Promise<void> {
    const needed = new Set(leased.filter(({ row }) => row.smallBody === null).map(({ row }) => row.bodySeq));
    const loadedAt = performance.now();
    this.bodies = new Map(
      [...this.bodies].filter(([seq, body]) => needed.has(seq) && loadedAt - body.loadedAt < KEEP_BODIES_MS),
    );
    const missing = [...needed].filter((seq) => !this.bodies.has(seq));
    for (const [seq, bytes] of await readBodies(this.services.hotSql, this.holder.workspaceId, missing))
      this.bodies.set(seq, { bytes, loadedAt });
  }
}
