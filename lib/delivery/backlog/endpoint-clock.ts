import { after } from "@/lib/base/clock";
import type { EndpointStatus } from "@/lib/base/db/generated/client";
import { sql, type Sql } from "@/lib/base/db/sql";
import { recordedTime, recordedTimeAt } from "@/lib/base/time/trusted-time";

/**
 * Horizons run on a clock that stands still while the endpoint is not active. A pause therefore extends every
 * delivery's horizon without touching one of them.
 */
export interface EndpointClock {
  stoppedAt: Date | null;
  stoppedMs: bigint | string | number;
}

export function toEndpointTime({ stoppedAt, stoppedMs }: EndpointClock, wallTime: Date): Date {
  return after(stoppedAt && stoppedAt < wallTime ? stoppedAt : wallTime, -Number(stoppedMs));
}

/** When the endpoint's clock will show `endpointTime`, if it runs from now on. */
export function toWallTime({ stoppedAt, stoppedMs }: EndpointClock, endpointTime: Date, now: Date): Date {
  return after(endpointTime, Number(stoppedMs) + currentStopMs(stoppedAt, now));
}

function currentStopMs(stoppedAt: Date | null, now: Date): number {
  return stoppedAt ? Math.max(0, now.getTime() - stoppedAt.getTime()) : 0;
}

/** The columns to write when an endpoint takes `status`. */
export function withStatus(
  { stoppedAt, stoppedMs }: EndpointClock,
  status: EndpointStatus,
  now: Date,
): { status: EndpointStatus; stoppedAt: Date | null; stoppedMs: number } {
  return status === "active"
    ? { status, stoppedAt: null, stoppedMs: Number(stoppedMs) + currentStopMs(stoppedAt, now) }
    : { status, stoppedAt: stoppedAt ?? now, stoppedMs: Number(stoppedMs) };
}

/** The start of a horizon that begins `now`. `seenAt` is when the workers last saw the time. */
export function horizonStart(endpoint: EndpointClock, seenAt: Date | null, now: Date): Date {
  return toEndpointTime(endpoint, recordedTime(seenAt, now));
}

/** `horizonStart` in SQL. */
export function horizonStartOf(endpointId: string, now: Date): Sql {
  return sql`coalesce(
    (SELECT least(stopped_at, ${recordedTimeAt(now)}) - stopped_ms * interval '1 millisecond' FROM endpoints WHERE id = ${endpointId}::uuid), ${now})`;
}
