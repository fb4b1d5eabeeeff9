import type { Services } from "@/lib/base/process/services";
import { overdueEndpoints } from "@/lib/delivery/backlog/overdue-endpoints";

/** Wakes every endpoint with overdue work. It is why a lost job, or a wiped queue, costs only seconds. */
export async function sweep({ hotSql, clock, wakeups }: Services): Promise<void> {
  for (const { id } of await hotSql.run(overdueEndpoints, clock.now())) wakeups.wake(id);
}
