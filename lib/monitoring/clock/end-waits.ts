import { after } from "@/lib/base/clock";
import { raw, sql } from "@/lib/base/db/sql";
import type { Services } from "@/lib/base/process/services";
import { JUMP_MS } from "@/lib/base/time/trusted-time";
import { bringBackFromFuture, hasDueAfter } from "@/lib/delivery/backlog/clock-jumps";
import { leaseEnd } from "@/lib/delivery/sending/lease-terms";

/** Times that something waits for, or that are only ever moved forward. */
const WAITS = {
  endpoints: ["next_probe_at", "next_send_at", "circuit_opened_at"],
  sources: ["last_event_at"],
  connections: ["next_check_at", "busy_until"],
  tasks: ["due_at"],
  outbox: ["due_at", "leased_until"],
  alert_topics: ["quiet_until"],
  rate_limits: ["ends_at"],
  workspaces: ["clock_confirmed_at"],
  worker_heartbeats: ["beat_at"],
};

/** After the clock has gone back, whatever waits would wait that much longer. Coming early harms none of it. */
export async function endWaits(services: Services): Promise<void> {
  const { db, hotSql, clock, queues } = services;
  const now = clock.now();
  // Its schedules, locks and timers hold times too, and the sweep rebuilds them all.
  await queues.wipe();
  for (const [table, columns] of Object.entries(WAITS)) {
    for (const column of columns.map(raw))
      await db.$executeRaw`UPDATE ${raw(table)} SET ${column} = ${now} WHERE ${column} > ${now}`;
  }
  for (const endpoint of await db.endpoint.findMany({
    select: { id: true, timeoutMs: true },
  }))
    await bringBackFromFuture(hotSql, endpoint.id, now, leaseEnd(now, endpoint, 2));
}

/** Whether a delivery or a circuit waits longer than it ever can by one clock. It then went back with no worker looking. */
export async function hasImpossibleWait({ hotSql, clock, config }: Services): Promise<boolean> {
  const soon = after(clock.now(), JUMP_MS);
  const latest = { untried: soon, retries: after(soon, config.retry.horizonMs) };
  const found = await hotSql.$queryRaw<unknown[]>`
    SELECT id FROM endpoints e
    WHERE next_probe_at > ${after(soon, config.retry.circuitTickMs)} OR ${hasDueAfter(sql`e.id`, latest)} LIMIT 1`;
  return found.length > 0;
}
