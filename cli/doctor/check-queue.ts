import { counted } from "@/cli/print";
import { requireRedis } from "@/cli/start/checks";
import type { Settings } from "@/lib/base/config/settings";
import { failedWith, NEEDS_DATABASE, ok, warning, type Finding } from "./finding";
import type { Activity } from "./read-activity";

export async function checkQueue({ redisUrl }: Settings, activity: Activity | undefined): Promise<Finding> {
  try {
    if (redisUrl) await requireRedis(redisUrl);
  } catch (error) {
    return failedWith(error, "Check REDIS_URL and that the server is running.");
  }
  if (!activity) return NEEDS_DATABASE;
  const queue = `The queue is on ${redisUrl ? "Redis" : "PostgreSQL"}`;
  return activity.workers > 0
    ? ok(`${queue}, with ${counted(activity.workers, "worker")}.`)
    : warning(
        `${queue}, and no worker is running, so nothing is delivered.`,
        'Run "postern start", or "postern start --role worker".',
      );
}
