import { startInbox } from "@/lib/inbox/projection/follower";
import { openServices } from "@/lib/infra/open-services";
import { runProcess } from "@/lib/infra/run-process";
import { closeServices } from "@/lib/infra/services";
import { startWorkers } from "./start-workers";

await runProcess("postern worker", async () => {
  const services = await openServices();
  const workers = await startWorkers(services);
  const inbox = startInbox(services);
  return {
    async stop() {
      await Promise.all([workers.stop(), inbox.stop()]);
      await closeServices();
    },
  };
});
