import { SECOND } from "@/lib/base/clock";
import { startOutbox } from "@/lib/base/outbox/outbox";
import type { Services } from "@/lib/base/process/services";
import { repeat } from "@/lib/base/repeat";
import { Dispatcher, ENDPOINT_JOBS_AT_ONCE, sweep } from "@/lib/delivery/sending/dispatcher";
import { automationsFollower } from "@/lib/inbox/automations/follower";
import { startFollower } from "@/lib/log/follow/follow-logs";
import { startMonitoring } from "@/lib/monitoring/alerts/start-monitoring";
import { CHORES } from "./chores";
import { EFFECT_KINDS } from "./effects";
import { startTasks } from "./tasks";

const SWEEP_EVERY_MS = 2 * SECOND;
const CHECK_QUEUES_EVERY_MS = 10 * SECOND;
const CHORES_AT_ONCE = 4;

export interface Workers {
  stop(): Promise<void>;
}

export async function startWorkers(services: Services): Promise<Workers> {
  const { queues, wakeups, log } = services;
  const dispatcher = new Dispatcher(services);
  const parts = [
    queues.work("endpoints", ENDPOINT_JOBS_AT_ONCE, ({ endpointId }) => dispatcher.drain(endpointId)),
    queues.work("timers", 1, async (endpoint) => wakeups.wake(endpoint)),
    queues.work(
      "chores",
      CHORES_AT_ONCE,
      async (_, name) => void (await CHORES.find((chore) => chore.name === name)?.run(services)),
    ),
    startMonitoring(services, "worker"),
    startTasks(services),
    startFollower(services, automationsFollower),
    startOutbox(services, EFFECT_KINDS),
    // These three are timers of the process, not jobs, because they are what repairs a wiped queue.
    repeat(
      SWEEP_EVERY_MS,
      () => sweep(services).finally(() => dispatcher.forgetIdleLanes()),
      (err) => log.warn({ err }, "The sweep failed"),
    ),
    repeat(
      CHECK_QUEUES_EVERY_MS,
      () => Promise.all(CHORES.map(({ name, everyMs }) => queues.ensureSchedule(name, everyMs))),
      (err) => log.warn({ err }, "Chores could not be scheduled"),
    ),
    repeat(
      CHECK_QUEUES_EVERY_MS,
      () => queues.repair(),
      (err) => log.warn({ err }, "The queues could not be checked"),
    ),
  ];
  return {
    async stop() {
      await Promise.all([dispatcher.stop(), ...parts.map((part) => part.stop())]);
    },
  };
}
