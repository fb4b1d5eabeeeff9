import { setTimeout as sleep } from "node:timers/promises";
import { audit, showWhatWaits, unfinishedWork } from "./audit";
import type { Fault, Scene } from "./faults";
import { RECEIVER_SECRET, startLedgerReceiver, type LedgerReceiver } from "./ledger-receiver";
import { seededRandom } from "./random";
import { ACCOUNTS, startSender, type Sender } from "./sender";
import { killFamilies, startStack, type Layout } from "./stack";
import { waitUntil } from "./wait-until";

export interface Trial {
  layout: Layout;
  seed: string;
  faults: Fault[];
  factsPerSecond: number;
  mostFactsPerPost?: number;
  leastFacts?: number;
  /** Another build of the `postern` command. */
  program?: string;
  /** How long Postern may go without getting on with its work at the end. */
  patienceMs?: number;
  onRecovery?(recovery: Recovery): void;
}

export interface Recovery {
  fault: string;
  seconds: number;
}

export interface TrialResult {
  facts: number;
  repeats: number;
  recoveries: Recovery[];
  problems: string[];
}

/** A newer event comes only after what has piled up, which takes long on busy cores. */
const RECOVERY_PATIENCE_MS = 120_000;

async function addEndpoint({ stack }: Scene, { url }: LedgerReceiver, eventType: string, ordering = "none") {
  const endpoint = { url, event_types: [eventType], ordering, secret: RECEIVER_SECRET, for_clients: true };
  const { status, body, text } = await stack.products[0]!.api("POST", "/v1/webhooks", endpoint);
  if (status !== 201) throw new Error(`The endpoint was refused: ${text}`);
  return body.id as string;
}

/** Seconds from the end of the fault until a fact that is newer than that has come all the way through. */
async function timeRecovery(scene: Scene, sender: Sender, fault: Fault) {
  await fault.inflict(scene);
  const endedAt = Date.now();
  let recoveredAt: number | undefined;
  const receiver = scene[fault.victim ?? "steady"];
  receiver.onAccept = (key) => {
    if (sender.firstSentAt.get(key)! > endedAt) recoveredAt ??= Date.now();
  };
  await fault.restart?.(scene);
  if (!(await waitUntil(() => recoveredAt, RECOVERY_PATIENCE_MS)))
    throw new Error(`No event came through after: ${fault.name}.`);
  receiver.onAccept = () => {};

  const isReady = async ({ url, pidOf }: Scene["stack"]["products"][number]) =>
    pidOf("worker") && (await fetch(`${url}/readyz`)).ok;
  if (!(await waitUntil(async () => (await Promise.all(scene.stack.products.map(isReady))).every(Boolean))))
    throw new Error(`A process did not come back after: ${fault.name}.`);
  return (recoveredAt! - endedAt) / 1000;
}

/** New events would wake the endpoints and hide work that is stuck, so the last fault comes after the last event. */
async function killWorkersInSilence(scene: Scene, sender: Sender) {
  const { moody, stack } = scene;
  const refusals = moody.refusals;
  moody.misbehaviour = "hangs";
  await waitUntil(() => moody.refusals > refusals);
  await Promise.race([sender.finish(), sleep(60_000, undefined, { ref: false })]);
  killFamilies(...stack.products.map(({ pidOf }) => pidOf("worker")));
  moody.misbehaviour = undefined;
}

/** A slow machine may need long for what has piled up, so it gives up only once nothing moves. */
async function waitForTheRest(scene: Scene, patienceMs: number) {
  let least = Infinity;
  async function hasShrunk() {
    const left = Object.values(await unfinishedWork(scene)).reduce((sum, count) => sum + count);
    if (left >= least) return false;
    least = left;
    return true;
  }
  while (least > 0 && (await waitUntil(hasShrunk, patienceMs))) if (least > 0) await sleep(500);
  if (least > 0) await showWhatWaits(scene);
}

export async function runTrial(trial: Trial): Promise<TrialResult> {
  const [steady, moody] = [await startLedgerReceiver(), await startLedgerReceiver()];
  const ordered = await startLedgerReceiver(moody);
  const stack = await startStack(trial.layout, trial.program);
  const random = seededRandom(`${trial.seed}/faults`);
  const scene: Scene = { stack, random, steady, moody, ordered, mailsAccepted: 0, gracefulStops: [] };
  let sender: Sender | undefined;
  try {
    const ids = {
      steady: await addEndpoint(scene, steady, "*"),
      moody: await addEndpoint(scene, moody, "message.inbound"),
    };
    await addEndpoint(scene, ordered, "*", "conversation");
    for (const { wabaId } of ACCOUNTS.slice(1))
      await stack.products[0]!.api("POST", "/v1/clients", { name: wabaId, waba_ids: [wabaId] });
    const source = await stack.products[0]!.addSource();
    sender = startSender({
      ingestUrls: stack.products.map(({ url }) => `${url}/ingest/${source.id}`),
      appSecret: source.secret,
      factsPerSecond: trial.factsPerSecond,
      mostFactsPerPost: trial.mostFactsPerPost ?? 5,
      random: seededRandom(`${trial.seed}/sender`),
    });
    await waitUntil(() => steady.accepted.size > 0);

    const recoveries = [];
    for (const fault of trial.faults) {
      await sleep(random.between(200, 1200));
      const recovery = { fault: fault.name, seconds: await timeRecovery(scene, sender, fault) };
      recoveries.push(recovery);
      trial.onRecovery?.(recovery);
    }
    if (!(await waitUntil(() => sender!.acknowledged.size >= (trial.leastFacts ?? 0), 600_000)))
      throw new Error(`Only ${sender.acknowledged.size} of ${trial.leastFacts} facts were acknowledged.`);
    await killWorkersInSilence(scene, sender);
    await waitForTheRest(scene, trial.patienceMs ?? 60_000);

    const counts = Object.entries(await audit(scene, sender, ids));
    return {
      facts: sender.acknowledged.size,
      repeats: [...steady.accepted.values()].filter(({ times }) => times.length > 1).length,
      recoveries,
      problems: counts.filter(([, count]) => count !== 0).map(([problem, count]) => `${problem}: ${count}`),
    };
  } catch (error) {
    for (const { output } of stack.products) console.error(output().slice(-6000));
    await showWhatWaits(scene).catch(() => console.error("The database does not answer."));
    throw error;
  } finally {
    await sender?.close();
    await Promise.all([steady.stop(), moody.stop(), ordered.stop()]);
    await stack.stop();
  }
}
