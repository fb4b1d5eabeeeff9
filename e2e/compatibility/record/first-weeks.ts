import { statusUpdate, textMessage } from "@/e2e/support/meta-bodies";
import { DAY, HOUR } from "../data/shifted-clock";
import { until } from "../data/until";
import { NUMBERS, REGULAR } from "./posts";
import { madeUpSecret, untilDelivered, type Stage } from "./stage";

export const LAST_DAY = 35;
/** Under a week apart, so that no start looks like a clock that has leapt. */
const DAYS_RUN = [6, 12, 18, 24, 29];

async function addEndpoints({ bakery, kiosk }: Stage) {
  const basic = `Basic ${Buffer.from("baker:made-up password").toString("base64")}`;
  await bakery.addEndpoint("/whabuzz", {
    description: "Everything – with headers",
    headers: { authorization: basic, "x-shop": "Bakery 7" },
  });
  await bakery.addEndpoint("/standard", {
    format: "standard",
    event_types: ["message.status", "template.*"],
    include_raw: false,
    max_concurrency: 2,
    rate_limit_per_second: 500,
  });
  await bakery.addEndpoint("/cosend", {
    format: "cosend",
    event_types: ["message.inbound", "message.status", "contact.updated", "conversation.updated"],
  });
  await bakery.addEndpoint("/meta", {
    format: "meta",
    event_types: ["message.inbound", "message.status", "meta.unparsed"],
    secret: madeUpSecret(),
    verify_token: madeUpSecret(),
  });
  await kiosk.pause(await kiosk.addEndpoint("/kiosk", { event_types: ["message.*"] }));
}

async function restartAt(stage: Stage, time: number) {
  await stage.stop();
  await stage.setClock(time);
  await stage.start();
}

/** Leaves what only time makes: old statistics, events raised by the calendar, and expired events. */
export async function liveFirstWeeks(stage: Stage, beginning: number) {
  const { bakery, kiosk } = stage;
  await addEndpoints(stage);
  await kiosk.api.call("PATCH", "/v1/settings", { retention_days: 30 });
  await kiosk.post(textMessage({ name: "Long Gone", text: "This will expire", timestamp: stage.seconds() }));
  await bakery.post(textMessage({ ...REGULAR, text: "Are you open?", timestamp: stage.seconds() }));
  await Promise.all([untilDelivered(bakery.api), untilDelivered(kiosk.api)]);

  await restartAt(stage, beginning + 23.5 * HOUR);
  await until(
    "the reply window's end is announced",
    async () => (await bakery.api.list("/v1/events?type=conversation.window_expiring")).length > 0,
  );
  for (const day of DAYS_RUN) {
    await restartAt(stage, beginning + day * DAY);
    if (day % 12 === 0)
      await bakery.post(statusUpdate({ recipientId: REGULAR.from, timestamp: stage.seconds() }));
    await untilDelivered(bakery.api);
  }
  await kiosk.post(textMessage({ from: "12025550155", text: "This is kept", timestamp: stage.seconds() }));

  // Someone changes a route behind Postern's back.
  const elsewhere = { url: "https://elsewhere.example.com/hook", verifyToken: "elsewhere" };
  stage.graph.numbers.get(NUMBERS.inbox)!.overrides.set(stage.app.id, elsewhere);
  await stage.stop();
}
