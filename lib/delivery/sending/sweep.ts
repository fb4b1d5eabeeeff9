import type { Services } from "@/lib/base/process/services";
import { overdueEndpoints } from "@/lib/delivery/backlog/measure";

/** Wakes every endpoint with overdue work. It is why a lost job, or a wiped queue, costs only seconds. */
export async function sweep({ hotSql, clock, wakeups }: Services): Promise<void> {
  for (const endpoint of await overdueEndpoints(hotSql, clock.now())) wakeups.wake(endpoint);
}
