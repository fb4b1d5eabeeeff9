import { openServices } from "@/lib/infra/open-services";
import { runProcess } from "@/lib/infra/run-process";
import { closeServices } from "@/lib/infra/services";
import { startWorkers } from "./start-workers";

await runProcess("postern worker", async () => {
  const workers = await startWorkers(await openServices());
  return {
    async stop() {
      await workers.stop();
      await closeServices();
    },
  };
});
