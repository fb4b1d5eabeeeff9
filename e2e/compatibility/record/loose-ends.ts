import { changeBody, statusUpdate, templateUpdate, textMessage } from "@/e2e/support/meta-bodies";
import type { SmtpServer } from "@/e2e/support/smtp";
import { until, untilInboxIsCurrent } from "../data/until";
import { untilAlerted } from "./last-day";
import { NEIGHBOUR, NUMBERS, REGULAR } from "./posts";
import { madeUpSecret, untilDelivered, type Stage } from "./stage";

export const RESET_MAIL_TO = "viewer@example.com";

const FAILURES_THAT_OPEN_A_CIRCUIT = 5;

async function rotateSecrets({ bakery, app }: Stage) {
  for (const path of ["/whabuzz", "/standard", "/cosend", "/meta"]) {
    const { id, secrets } = bakery.endpointAt(path);
    secrets.unshift((await bakery.api.call("POST", `/v1/webhooks/${id}/rotate-secret`, {})).secret);
  }
  const formerSecret = bakery.source.secret;
  app.secret = bakery.source.secret = madeUpSecret();
  const { verify_token: verifyToken } = await bakery.api.call("PATCH", `/v1/sources/${bakery.source.id}`, {
    app_secret: app.secret,
    silence_alert_minutes: 1440,
  });
  return { ...bakery.source, formerSecret, verifyToken };
}

async function leaveMail(stage: Stage, smtp: SmtpServer) {
  const { bakery, kiosk, callerWith, ingest } = stage;
  smtp.refusals.set("nobody@example.com", 550).set(RESET_MAIL_TO, 451);
  await bakery.api.call("PATCH", "/v1/settings", {
    retention_days: 180,
    alert_emails: ["night@example.com"],
  });
  await bakery.api.call("POST", "/v1/alerts/test");
  await kiosk.api.call("PATCH", "/v1/settings", { alert_emails: ["nobody@example.com"] });
  for (let tries = 0; tries < 3; tries++) await ingest({ ...kiosk.source, secret: "wrong" }, "{}");
  await untilAlerted(kiosk, "signatures_failing");
  await callerWith({}).call("POST", "/v1/password-resets", { email: RESET_MAIL_TO });
}

/** A delivery that waited for its retry, and was cancelled when its replay succeeded. */
async function supersedeARetry({ bakery, receiver, seconds }: Stage) {
  const failed = () => bakery.api.list("/v1/webhook-deliveries?status=failed");
  receiver.reactions.set("/standard", 500);
  await bakery.post(templateUpdate({ time: seconds() }));
  await until("the delivery has failed", async () => (await failed()).length > 0);
  receiver.reactions.delete("/standard");
  await bakery.api.call("POST", `/v1/webhook-deliveries/${(await failed())[0].id}/replay`);
  await untilDelivered(bakery.api);
}

/** Deliveries in every format that have failed once, and others behind an open circuit. */
async function leaveRetries({ bakery, receiver, seconds }: Stage) {
  const { api } = bakery;
  const untilFailed = (count: number) =>
    until(`${count} deliveries have failed`, async () => {
      return (await api.list("/v1/webhook-deliveries?status=failed")).length === count;
    });
  const accountUpdate = (serial: number) =>
    changeBody("account_alerts", { alert_type: "MADE_UP", serial }, { time: seconds() });

  const broken = await bakery.addEndpoint("/broken", { event_types: ["account.alert"] });
  receiver.reactions.set("/broken", 503);
  for (let serial = 0; serial < FAILURES_THAT_OPEN_A_CIRCUIT; serial++)
    await bakery.post(accountUpdate(serial));
  await untilFailed(FAILURES_THAT_OPEN_A_CIRCUIT);
  await until(
    "the circuit is open",
    async () => (await api.get(`/v1/webhooks/${broken}`)).circuit === "open",
  );
  await bakery.post(accountUpdate(FAILURES_THAT_OPEN_A_CIRCUIT));
  await until("the others are delivered", async () => {
    return (await api.get(`/v1/webhooks/${bakery.endpointAt("/whabuzz").id}`)).backlog.size === 0;
  });

  const failures = { "/whabuzz": 500, "/standard": 429, "/cosend": 302, "/meta": "hang up" } as const;
  for (const [path, reaction] of Object.entries(failures)) receiver.reactions.set(path, reaction);
  await bakery.post(statusUpdate({ recipientId: REGULAR.from, timestamp: seconds() }));
  await untilFailed(FAILURES_THAT_OPEN_A_CIRCUIT + Object.keys(failures).length);
}

/** Backlogs behind a pause: live events, a replay, a cancelled replay, and events that have no snapshot yet. */
async function leavePauses({ bakery, receiver, seconds }: Stage) {
  const { api } = bakery;
  await bakery.pause(bakery.endpointAt("/forward").id);
  await bakery.post(textMessage({ ...NEIGHBOUR, phoneNumberId: NUMBERS.forward, timestamp: seconds() }));

  const replays = `/v1/webhooks/${bakery.endpointAt("/paused").id}/replay`;
  const missed = { status: ["missing"], event_types: ["message.outbound", "message.echo"] };
  const { replay_id: cancelled } = await api.call("POST", replays, missed);
  await api.call("POST", `/v1/replays/${cancelled}/cancel`);
  await api.call("POST", replays, missed);

  // Its creation is answered with 422, and leaves it waiting for verification.
  receiver.reactions.set("/unverified", 404);
  await api.send("POST", "/v1/webhooks", { url: receiver.urlOf("/unverified") });
  await untilDelivered(api);
}

/** Kills Postern while an attempt is in flight, and before the last event is folded into the statistics. */
async function crash(stage: Stage) {
  const { kiosk, receiver, seconds } = stage;
  const id = await kiosk.addEndpoint("/in-flight", { event_types: ["template.*"] });
  receiver.reactions.set("/in-flight", "hang");
  await kiosk.post(templateUpdate({ time: seconds() }));
  await until("the attempt is in flight", () => receiver.arrivals.some(({ path }) => path === "/in-flight"));
  // Paused, or it would be sent again while its answers are compared.
  await kiosk.pause(id);
  await kiosk.post(statusUpdate({ recipientId: "12025550155", timestamp: seconds() }));
  await stage.kill();
}

/** Everything that a later release has to carry on with. It gives the source as it is in the end. */
export async function leaveLooseEnds(stage: Stage, smtp: SmtpServer) {
  await stage.start({ SMTP_URL: smtp.url, POSTERN_MAIL_FROM: "postern@example.com" });
  const source = await rotateSecrets(stage);
  const handshake = { "hub.mode": "subscribe", "hub.verify_token": source.verifyToken, "hub.challenge": "7" };
  await stage.request(`/ingest/${source.id}?${new URLSearchParams(handshake)}`);
  await leavePauses(stage);
  await supersedeARetry(stage);
  await leaveRetries(stage);
  await leaveMail(stage, smtp);
  await untilInboxIsCurrent(stage.bakery.api);
  await crash(stage);
  return source;
}
