import { SECOND } from "@/lib/base/clock";
import { NOTE_FOLDER_EVERY_MS, noteDataFolder } from "@/lib/base/files/data-folders";
import { mailEffect } from "@/lib/base/mail/outbox";
import { startOutbox } from "@/lib/base/outbox/outbox";
import type { Services } from "@/lib/base/process/services";
import { repeat, type Repeating } from "@/lib/base/repeat";
import { startFollower } from "@/lib/log/follow/follow-logs";
import { channelEffect } from "@/lib/monitoring/channels/send-message";
import { diskCheck } from "@/lib/monitoring/checks/disk";
import { alertsFollower } from "@/lib/monitoring/checks/follower";
import { foldStats } from "@/lib/monitoring/stats/fold-stats";
import { flushIngestMeter } from "@/lib/monitoring/stats/ingest-meter";
import { checkConditions } from "./check-conditions";
import { startHeartbeat, workerCheck } from "./heartbeat";
import { tellAlerts } from "./tell-alerts";

const CHECK_EVERY_MS = 5 * SECOND;
const METER_FAILURE = "Ingest metrics could not be stored";

/** Timers of every process rather than jobs, since they must go on when the queue or the workers are gone. */
export function startMonitoring(services: Services, role: "web" | "worker"): Repeating {
  const every = (pauseMs: number, failure: string, task: (services: Services) => Promise<void>): Repeating =>
    repeat(
      pauseMs,
      () => task(services),
      (err) => services.log.warn({ err }, failure),
    );
  const checkEveryMs = Math.min(CHECK_EVERY_MS, services.config.alertWindowMs / 2);
  const parts = [
    every(SECOND, "Statistics could not be folded", foldStats),
    every(NOTE_FOLDER_EVERY_MS, "The data folder could not be noted", noteDataFolder),
    every(checkEveryMs, "Alert conditions could not be checked", checkConditions),
    every(SECOND / 2, "Alerts could not be read", tellAlerts),
    every(CHECK_EVERY_MS, "The disk could not be checked", diskCheck(services)),
    startOutbox(services, [mailEffect, channelEffect]),
    ...(role === "worker"
      ? [startHeartbeat(services), startFollower(services, alertsFollower)]
      : [
          every(CHECK_EVERY_MS, "Workers could not be checked", workerCheck(services)),
          every(SECOND, METER_FAILURE, flushIngestMeter),
        ]),
  ];
  return {
    async stop() {
      await Promise.all(parts.map((part) => part.stop()));
      await flushIngestMeter(services).catch((err: unknown) => services.log.warn({ err }, METER_FAILURE));
    },
  };
}
