import { after, SECOND } from "@/lib/base/clock";
import { trustedTime } from "@/lib/base/db/trusted-time";
import type { Services } from "@/lib/base/process/services";
import { cancelDeliveries } from "@/lib/delivery/backlog/cancel";
import { lease, type LeaseChoice, type LeasedRow, type LeaseHolder } from "@/lib/delivery/backlog/lease";
import type { CancelReason } from "@/lib/delivery/backlog/schemas";
import type { Format, SendableEvent } from "@/lib/delivery/formats/format";
import { needsRaw } from "@/lib/delivery/requests/build-request";
import { openDestination } from "@/lib/delivery/requests/destination";
import { loadSnapshots } from "@/lib/delivery/snapshots/load-snapshots";
import { readBodies, toEvent } from "@/lib/log/store/read";
import { windowStartOf } from "@/lib/log/store/retention-window";
import type { SendableEndpoint } from "./endpoint-state";
import { leaseEnd } from "./lease-terms";
import { recordOutcomes } from "./record-outcomes";
import { FIRST_ATTEMPT_TIMEOUT_MS, RETRY_TIMEOUT_MS } from "./retry-ladder";
import type { LeasedParcel } from "./send-window";

export interface Lease {
  parcels: LeasedParcel[];
  /** Nothing else was due. */
  exhausted: boolean;
}

/** Short, so that an erased body is not sent on from memory. */
const KEEP_BODIES_MS = SECOND;

interface Leased {
  row: LeasedRow;
  event: SendableEvent;
}

/** Leases one endpoint's due deliveries and loads what they send. */
export class Leaser {
  /** The large bodies of the last lease. One POST can hold a thousand events, which take many leases. */
  private bodies = new Map<number | null, { bytes: Uint8Array; loadedAt: number }>();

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
    const { clock, hotSql, vault } = this.services;
    const now = clock.now();
    const isProbe = endpoint.circuitOpenedAt !== null;
    const includeRaw = needsRaw(endpoint);
    const destination = openDestination(vault, endpoint, now);
    const { format } = destination;
    const rows = await lease(hotSql, this.holder, {
      choice,
      now,
      limit,
      maxBytes,
      includeRaw,
      throughSeq: format.needsSnapshot ? endpoint.snapshotsReach : Number.MAX_SAFE_INTEGER,
      firstLeaseEnd: leaseEnd(now, FIRST_ATTEMPT_TIMEOUT_MS),
      retryLeaseEnd: leaseEnd(now, RETRY_TIMEOUT_MS),
    });
    const leased = rows.map((row) => ({ row, event: toEvent(row) }));
    const windowStart = windowStartOf(endpoint, trustedTime(endpoint.trustedAt, now));
    const sendable = await this.cancelUnsendable(leased, format, windowStart);
    if (includeRaw) await this.loadLargeBodies(sendable);
    const ready = format.needsSnapshot ? await this.withSnapshots(sendable) : sendable;

    const leasedAt = performance.now();
    const rawOf = ({ smallBody, bodySeq }: LeasedRow): Uint8Array | null =>
      smallBody === null ? (this.bodies.get(bodySeq)?.bytes ?? null) : Buffer.from(smallBody);
    const dueCount = rows[0]?.dueCount ?? 0;
    return {
      exhausted: dueCount < limit && dueCount === rows.length,
      parcels: ready.map(({ row, event }) => ({
        deliveryId: row.deliveryId,
        attemptCount: row.attemptCount,
        dueAt: new Date(row.dueAt),
        event,
        raw: includeRaw ? rawOf(row) : undefined,
        bytes: row.payloadBytes + (event.snapshot?.length ?? 0),
        destination,
        leasedAt,
        isProbe,
      })),
    };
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
