import { openServices } from "@/lib/base/process/open-services";
import { runProcess } from "@/lib/base/process/run-process";
import { closeServices } from "@/lib/base/process/services";
import { mediaFollower } from "@/lib/inbox/media/follower";
import { startInbox } from "@/lib/inbox/projection/follower";
import { startFollower } from "@/lib/log/follow/follow-logs";
import { watchClock } from "@/lib/monitoring/clock/watch-clock";
import { startWorkers } from "./start-workers";

await runProcess("postern worker", async () => {
  const services = await openServices();
  const clockWatch = watchClock(services);
  const workers = await startWorkers(services);
  const inbox = startInbox(services);
  const archive = startFollower(services, mediaFollower);
  return {
    async stop() {
      await Promise.all([clockWatch.stop(), workers.stop(), inbox.stop(), archive.stop()]);
      await closeServices();
    },
  };
});
