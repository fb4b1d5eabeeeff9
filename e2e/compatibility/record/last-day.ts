import { openWindow } from "@/cli/demo/meta-stand-in/windows";
import { statusUpdate, templateUpdate, textMessage } from "@/e2e/support/meta-bodies";
import { until, untilInboxIsCurrent } from "../data/until";
import {
  awkwardPosts,
  conversationPosts,
  FORGOTTEN,
  FORGOTTEN_WORDS,
  forgottenPosts,
  NEIGHBOUR,
  NUMBERS,
  partlyRepeatedPosts,
  REGULAR,
} from "./posts";
import { madeUpSecret, untilDelivered, type Stage } from "./stage";

const SHORT_LADDER = {
  POSTERN_RETRY_SCHEDULE: "100ms",
  POSTERN_RETRY_HORIZON: "300ms",
  POSTERN_CIRCUIT_TICK: "100ms",
};

export function untilAlerted({ api }: Stage["bakery"], kind: string) {
  return until(`${kind} is told`, async () =>
    (await api.list(`/v1/alerts?kind=${kind}`)).some(({ mail }) => mail.state !== "waiting"),
  );
}

async function setMode({ bakery, receiver, seconds }: Stage, mode: "forward" | "direct", more?: object) {
  const phoneNumberId = NUMBERS[mode];
  const [{ id }] = await bakery.api.list(`/v1/connections?phone_number_id=${phoneNumberId}`);
  const change = { mode, destination_url: receiver.urlOf(`/${mode}`), ...more };
  const connection = await bakery.api.call("PATCH", `/v1/connections/${id}`, change);
  await bakery.post(textMessage({ ...NEIGHBOUR, phoneNumberId, timestamp: seconds() }));
  return connection;
}

async function send({ bakery, graph, seconds }: Stage, to: string, body: string) {
  openWindow(graph.numbers.get(NUMBERS.inbox)!, to);
  const message = { from: NUMBERS.inbox, to, type: "text", text: { body } };
  const { wamid } = await bakery.api.call("POST", "/v1/messages", message, { "idempotency-key": `to-${to}` });
  for (const status of ["read", "delivered"])
    await bakery.post(statusUpdate({ id: wamid, status, recipientId: to, timestamp: seconds() }));
}

async function converse(stage: Stage) {
  const { bakery, seconds } = stage;
  const posts = [conversationPosts, awkwardPosts, partlyRepeatedPosts].flatMap((make) => make(seconds()));
  for (const post of posts) {
    await bakery.post(post);
    // Otherwise two contacts could be known as one before either was stored.
    await untilInboxIsCurrent(bakery.api);
  }
  await bakery.post(posts[0]!, posts[0]!);
  await send(stage, REGULAR.from, "They are in the oven");
  const samples = `/v1/sources/${bakery.source.id}/samples`;
  await bakery.api.call("POST", samples, { event_type: "call.updated" });
  await bakery.api.call("POST", samples, {
    event_type: "message.inbound",
    endpoint_id: bakery.endpointAt("/meta").id,
  });
  const [{ id }] = (await bakery.api.list("/v1/conversations")).filter(({ group_id: group }) => group);
  await bakery.api.call("PATCH", `/v1/conversations/${id}`, { status: "resolved" });
  return posts;
}

async function eraseSomeone(stage: Stage) {
  const { bakery, seconds } = stage;
  const paused = await bakery.addEndpoint("/paused", {
    event_types: ["message.*"],
    phone_number_ids: [NUMBERS.inbox],
  });
  await bakery.pause(paused);
  const posts = forgottenPosts(seconds());
  await bakery.post(...posts);
  await send(stage, FORGOTTEN.from, `Sent ${FORGOTTEN_WORDS}`);
  await untilDelivered(bakery.api);
  const [{ id }] = await bakery.api.list(`/v1/contacts?q=${FORGOTTEN.from}`);
  await bakery.api.call("DELETE", `/v1/contacts/${id}`);
  return posts;
}

/** Dead deliveries that are dismissed, recovered by each kind of replay, and still in need of attention. */
async function letDeliveriesDie({ bakery, receiver, seconds }: Stage) {
  const { api } = bakery;
  const id = await bakery.addEndpoint("/dying", { event_types: ["template.*"] });
  async function kill(count: number) {
    for (let made = 0; made < count; made++) await bakery.post(templateUpdate({ time: seconds() }));
    await untilDelivered(api);
  }
  receiver.reactions.set("/dying", 500);
  await kill(1);
  await api.call("POST", `/v1/webhooks/${id}/dismiss-dead`);
  await kill(4);
  const [first, second, third] = await api.list(`/v1/webhook-deliveries?endpoint_id=${id}`);
  const replay = ({ event_seq: seq }: { event_seq: number }) =>
    api.call("POST", `/v1/webhooks/${id}/replay`, { from_seq: seq, to_seq: seq, status: ["dead"] });
  await replay(third);
  await untilDelivered(api);
  receiver.reactions.delete("/dying");
  await api.call("POST", `/v1/webhook-deliveries/${first.id}/replay`);
  await replay(second);
  await until("both replays have ended", async () =>
    (await api.list("/v1/replays")).every(({ finished_at: finishedAt }) => finishedAt !== null),
  );
  await untilAlerted(bakery, "deliveries_dead");
}

async function deleteAnEndpoint({ bakery, seconds }: Stage) {
  const id = await bakery.addEndpoint("/deleted", { event_types: ["template.*"] });
  await bakery.post(templateUpdate({ time: seconds() }));
  await untilDelivered(bakery.api);
  await bakery.pause(id);
  await bakery.post(templateUpdate({ time: seconds() }));
  await bakery.api.call("DELETE", `/v1/webhooks/${id}`);
  bakery.endpoints.pop();
}

/** Everything that is over by the time of the recording. It gives the posts that were stored and those erased. */
export async function liveLastDay(stage: Stage) {
  const { bakery, kiosk } = stage;
  await stage.start(SHORT_LADDER);
  await untilAlerted(bakery, "route_drifted");
  await untilAlerted(kiosk, "deliveries_expired");
  const { endpoint_id: id, secret } = await setMode(stage, "forward");
  bakery.endpoints.push({ id, path: "/forward", format: "cosend", secrets: [secret], headers: {} });
  const stored = await converse(stage);
  const erased = await eraseSomeone(stage);
  await letDeliveriesDie(stage);
  await deleteAnEndpoint(stage);
  // Last, since a source with a direct number takes no body that cannot be parsed.
  await setMode(stage, "direct", { verify_token: madeUpSecret() });
  await untilDelivered(bakery.api);
  return { stored, erased };
}
