import { setTimeout as sleep } from "node:timers/promises";
import { SAMPLE_WABA_ID } from "@/lib/whatsapp/sample-values";
import { NUMBERS, PHOTO_ID } from "./conversations";
import { startMetaStandIn, type MetaStandIn } from "./meta-stand-in/stand-in";
import type { SentMessage, StandInApp } from "./meta-stand-in/state";
import { deliverStatus } from "./meta-stand-in/webhooks";
import { TEMPLATES } from "./templates";

export interface MadeUpMeta {
  graph: MetaStandIn;
  app: StandInApp;
}

/** A drawing of a lamp, as a PNG. */
const PHOTO =
  "iVBORw0KGgoAAAANSUhEUgAAAPAAAACgAQMAAAAIFXMmAAAABlBMVEXi6PDZoDxjGVcuAAAAyklEQVR42u3WsQ3DIBCFYSMKSkZgFEZLRmMURqCkQDghhEBhsO7JRRLda7/ylw62jcfj/cfU/lyYsi4cUTaFE8q2cEb5VnhH+aX7HWNR2WEsK3uMVeWAsa4cMTaVE8a2csa49pwWPeG3zoquWTR2CMvGHmHVOCCsG0eETeOEsG2cEW49J0VP+KPHRdcsOjs6y86ezqpzoLPuHOlsOic6286Zzr3nYdETHvSo6JrFyI7KcmRPZTXy9KSH9QPPzMzMfPVf8XeZx/vePQDUSo80VK8BwwAAAABJRU5ErkJggg==";

const FLAGGING = [
  [0, "FLAGGED"],
  [45_000, "UNFLAGGED"],
] as const;

async function sendStatuses({ graph, app }: MadeUpMeta, message: SentMessage): Promise<void> {
  if (message.fate !== "deliverable") return;
  for (const status of ["sent", "delivered", "read"]) {
    await sleep(800, undefined, { ref: false });
    await deliverStatus(graph, app, message, { status });
  }
}

/** The stand-in for Meta, with one app, one account and its numbers. */
export async function startMadeUpMeta(): Promise<MadeUpMeta> {
  const graph = await startMetaStandIn();
  const meta = { graph, app: graph.addApp() };
  const account = graph.addAccount({ id: SAMPLE_WABA_ID, templates: TEMPLATES });
  const names = ["Made-up shop", "Made-up bookings", "Made-up clinic"];
  NUMBERS.forEach(({ phone_number_id: id, display_phone_number: digits }, index) => {
    const displayNumber = digits.replace(/^1(\d{3})(\d{3})/, "+1 $1-$2-");
    graph.addNumber(account, { id, displayNumber, name: names[index] });
  });
  graph.addMedia(Buffer.from(PHOTO, "base64"), "image/png", PHOTO_ID);
  graph.onSend = (message) => void sendStatuses(meta, message);
  return meta;
}

/** Meta flags the shop's number and soon thinks better of it, which opens an alert and resolves it. */
export async function flagNumberForAWhile({ graph, app }: MadeUpMeta): Promise<void> {
  for (const [waitMs, event] of FLAGGING) {
    await sleep(waitMs, undefined, { ref: false });
    const value = {
      display_phone_number: NUMBERS[0]?.display_phone_number,
      event,
      current_limit: "TIER_10K",
    };
    const changes = [{ field: "phone_number_quality_update", value }];
    const entry = { id: SAMPLE_WABA_ID, time: Math.floor(Date.now() / 1000), changes };
    await graph.deliver(app, JSON.stringify({ object: "whatsapp_business_account", entry: [entry] }));
  }
}
