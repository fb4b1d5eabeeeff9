import { prepareFirstRun } from "@/lib/access/sign-in/first-run";
import { listen } from "@/lib/base/process/listen";
import { openServices } from "@/lib/base/process/open-services";
import { runProcess } from "@/lib/base/process/run-process";
import { closeServices } from "@/lib/base/process/services";
import { startMonitoring } from "@/lib/monitoring/alerts/start-monitoring";
import { answerClientError } from "./client-errors";
import { createHttpServer } from "./http-server";
import { tryIngestShortcut } from "./ingest-shortcut";
import { startNextApp } from "./next-app";
import { StreamServer } from "./stream-server";

await runProcess("postern web", async () => {
  const services = await openServices();
  const { setupUrl } = await prepareFirstRun(services);
  const nextApp = await startNextApp(services);

  const { server, drain } = createHttpServer((request, response) => {
    if (!tryIngestShortcut(services, request, response)) nextApp.handle(request, response);
  });
  server.on("clientError", (error, socket) => answerClientError(services, error, socket));
  const streams = new StreamServer(services);
  server.on("upgrade", (request, socket, head) => {
    if (!streams.tryUpgrade(request, socket, head)) nextApp.upgrades.emit("upgrade", request, socket, head);
  });
  await listen(server, services.config);
  const monitoring = startMonitoring(services, "web");

  return {
    setupUrl,
    async stop() {
      await Promise.all([drain(), streams.close()]);
      await monitoring.stop();
      await closeServices();
    },
  };
});
