import { after, SECOND } from "@/lib/base/clock";
import { Prisma } from "@/lib/base/db/generated/client";
import type { Services } from "@/lib/base/process/services";
import { cancelDeliveries } from "@/lib/delivery/backlog/cancel-deliveries";
import { leaseApplied, leaseDue, leaseProbes, type LeasedRow } from "@/lib/delivery/backlog/lease";
import { FIRST_ATTEMPT_TIMEOUT_MS, RETRY_TIMEOUT_MS } from "@/lib/delivery/backlog/retry-ladder";
import type { CancelReason } from "@/lib/delivery/backlog/schemas";
import { lockEndpoint } from "@/lib/delivery/endpoints/get-endpoint";
import type { SendableEvent } from "@/lib/delivery/formats/format";
import { formatOf } from "@/lib/delivery/formats/formats";
import { needsRaw } from "@/lib/delivery/matching/subscription";
import { openDestination } from "@/lib/delivery/requests/destination";
import { loadSnapshots } from "@/lib/delivery/snapshots/load-snapshots";
import { windowStartOf } from "@/lib/log/events/retention-window";
import { leaseEnd, type LeaseHolder } from "./lease-terms";
import { loadBodies } from "./load-bodies";
import type { SendableEndpoint } from "./read-endpoint";
import { recordOutcomes } from "./record-outcomes";
import type { LeasedParcel } from "./send-window";

export interface Lease {
  parcels: LeasedParcel[];
  /** Nothing else was due. */
  exhausted: boolean;
}

/** Short, so that an erased body is not sent on from memory. */
const KEEP_BODIES_MS = SECOND;

function statementFor(endpoint: SendableEndpoint): typeof leaseDue {
  if (endpoint.circuitOpenedAt) return leaseProbes;
  return formatOf(endpoint).needsSnapshot ? leaseApplied : leaseDue;
}

function eventOf(row: LeasedRow & { snapshot?: Uint8Array }): SendableEvent {
  return {
    id: row.id,
    type: row.type,
    seq: row.seq,
    isTest: row.isTest,
    createdAt: new Date(row.createdAt),
    receivedAt: new Date(row.receivedAt),
    phoneNumberId: row.phoneNumberId,
    wabaId: row.wabaId,
    wamid: row.wamid,
    waId: row.waId,
    userId: row.userId,
    groupId: row.groupId,
    dedupeKey: row.dedupeKey,
    data: row.data === null ? null : Buffer.from(row.data),
    snapshot: row.snapshot,
  };
}

/** Leases one endpoint's due deliveries and loads what they send. */
export class Leaser {
  /** The large bodies of the last lease. One POST can hold a thousand events, which take many leases. */
  private bodies = new Map<string, { bytes: Buffer; loadedAt: number }>();

  constructor(
    private readonly services: Services,
    private readonly holder: LeaseHolder,
  ) {}

  async lease(
    endpoint: SendableEndpoint,
    limit: number,
    maxBytes: number,
    statement = statementFor(endpoint),
  ): Promise<Lease> {
    const { clock, hotSql, vault } = this.services;
    const { workspaceId, endpointId, leaseId } = this.holder;
    const now = clock.now();
    const isProbe = endpoint.circuitOpenedAt !== null;
    const includeRaw = needsRaw(endpoint);
    const destination = openDestination(vault, endpoint, now);
    const rows = await hotSql.run(
      statement,
      workspaceId,
      endpointId,
      now,
      limit,
      maxBytes,
      includeRaw,
      leaseId,
      leaseEnd(now, FIRST_ATTEMPT_TIMEOUT_MS),
      leaseEnd(now, RETRY_TIMEOUT_MS),
    );
    const windowStart = windowStartOf(endpoint, now).getTime();
    // Erasing an event cancels its deliveries. These were added in the same moment, or the purge has yet to come.
    const isErased = ({ data, createdAt }: LeasedRow): boolean => data === null || createdAt < windowStart;
    // These were collected before the endpoint changed its format.
    const isForeign = ({ type }: LeasedRow): boolean => destination.format.takes?.(type) === false;
    await this.cancel(rows.filter(isErased), "payload_expired");
    await this.cancel(
      rows.filter((row) => !isErased(row) && isForeign(row)),
      "not_in_format",
    );
    await this.loadLargeBodies(rows);
    const sendable = rows.filter((row) => !isErased(row) && !isForeign(row));
    const ready = destination.format.needsSnapshot ? await this.withSnapshots(sendable) : sendable;

    const leasedAt = performance.now();
    const rawOf = (row: LeasedRow): Buffer | null =>
      row.smallBody === null
        ? (this.bodies.get(row.bodySeq ?? "")?.bytes ?? null)
        : Buffer.from(row.smallBody);
    const dueCount = rows[0]?.dueCount ?? 0;
    return {
      exhausted: dueCount < limit && dueCount === rows.length,
      parcels: ready.map((row) => ({
        deliveryId: row.deliveryId,
        attemptCount: row.attemptCount,
        dueAt: new Date(row.dueAt),
        event: eventOf(row),
        raw: includeRaw ? rawOf(row) : undefined,
        bytes: row.payloadBytes,
        destination,
        leasedAt,
        isProbe,
      })),
    };
  }

  /** A delivery whose snapshot cannot be taken yet is given back untried. */
  private async withSnapshots(rows: LeasedRow[]): Promise<(LeasedRow & { snapshot: Uint8Array })[]> {
    if (rows.length === 0) return [];
    const seqs = rows.map(({ seq }) => Number(seq));
    const snapshots = await loadSnapshots(this.services, this.holder.workspaceId, seqs);
    const dueAt = after(this.services.clock.now(), SECOND);
    const waiting = rows
      .filter(({ seq }) => !snapshots.has(Number(seq)))
      .map(({ deliveryId, attemptCount }) => ({ deliveryId, attemptCount, dueAt }));
    if (waiting.length > 0) await recordOutcomes(this.services, this.holder, waiting);
    return rows.flatMap((row) => {
      const snapshot = snapshots.get(Number(row.seq));
      return snapshot ? { ...row, snapshot, payloadBytes: row.payloadBytes + snapshot.length } : [];
    });
  }

  private async loadLargeBodies(rows: LeasedRow[]): Promise<void> {
    const needed = new Set(
      rows.flatMap(({ bodySeq, smallBody }) => (bodySeq !== null && smallBody === null ? bodySeq : [])),
    );
    const loadedAt = performance.now();
    this.bodies = new Map(
      [...this.bodies].filter(([seq, body]) => needed.has(seq) && loadedAt - body.loadedAt < KEEP_BODIES_MS),
    );
    const missing = [...needed].filter((seq) => !this.bodies.has(seq));
    if (missing.length === 0) return;
    for (const { seq, bytes } of await this.services.hotSql.run(
      loadBodies,
      this.holder.workspaceId,
      missing,
    )) {
      this.bodies.set(seq, { bytes, loadedAt });
    }
  }

  private async cancel(rows: LeasedRow[], reason: CancelReason): Promise<void> {
    if (rows.length === 0) return;
    const { workspaceId, endpointId } = this.holder;
    const where = Prisma.sql`b.delivery_id IN (${Prisma.join(rows.map(({ deliveryId }) => deliveryId))})`;
    await this.services.db.$transaction(async (transaction) => {
      await lockEndpoint(transaction, workspaceId, endpointId);
      await cancelDeliveries(transaction, {
        workspaceId,
        endpointId,
        reason,
        now: this.services.clock.now(),
        where,
      });
    });
  }
}
