import {
  ask,
  readStoredMetrics,
  readStream,
  type Answer,
  type Answers,
  type Question,
} from "../data/answers";
import type { Caller } from "../data/installation";
import type { OpenRelease } from "../data/open-release";
import type { Recording } from "../data/recording";
import { DAY, HOUR } from "../data/shifted-clock";
import { LAST_DAY } from "./first-weeks";
import { NUMBERS, REGULAR } from "./posts";

const SINGLES = ["me", "workspace", "settings", "status", "inbox"];
const LISTS = ["members", "invitations", "api-keys", "audit-log"];
const LISTS_WITH_DETAILS = [
  "sources",
  "connections",
  "webhooks",
  "events",
  "webhook-deliveries",
  "replays",
  "contacts",
  "conversations",
  "messages",
];
/** Each goes through an index or a derived column that the plain lists do not use. */
const SEARCHES = [
  "events?type=message.*&include_raw=false&include_outcome=true",
  `events?wa_id=${REGULAR.from}&include_raw=false`,
  `events?phone_number_id=${NUMBERS.forward}&include_raw=false`,
  "events?wamid=wamid.EDITED",
  "webhook-deliveries?status=pending",
  "webhook-deliveries?status=failed",
  "webhook-deliveries?status=dead",
  "webhook-deliveries?status=cancelled",
  "webhook-deliveries?is_replay=true",
  "webhook-deliveries?http_status=500",
  "contacts?q=zoe",
  "contacts?q=0144",
  "conversations?q=ravi&include_last_message=true",
  "conversations?status=resolved",
  "messages?failed=true",
  "messages?wamid=wamid.EDITED",
];

function statsPaths({ opensAt }: Recording, endpoints: { id: string }[]) {
  const iso = (time: number) => new Date(time).toISOString();
  const back = (span: number, interval: string) =>
    `stats?from=${iso(opensAt - span)}&to=${iso(opensAt)}&interval=${interval}`;
  const whole = back((LAST_DAY + 1) * DAY, "1d");
  return [whole, back(HOUR / 2, "1m"), ...endpoints.map(({ id }) => `${whole}&endpoint_id=${id}`)];
}

/** Each request costs every later test run its time, and the lists and exports hold every item already. */
async function worthAskingFor(owner: Caller, list: string) {
  const items = await owner.list(`/v1/${list}`);
  const firstOfEach = (kindOf: (item: any) => unknown[]) => {
    const kinds = items.map((item) => kindOf(item).join());
    return items.filter((_, index) => kinds.indexOf(kinds[index]!) === index);
  };
  if (list === "messages") return firstOfEach(({ origin }) => [origin]);
  if (list === "events")
    return firstOfEach(({ type, erased, test, wamid }) => [type, erased, test, wamid === "wamid.EDITED"]);
  if (list !== "webhook-deliveries") return items;
  return firstOfEach(({ id, status, endpoint_id: endpoint, event_type: type }) =>
    status === "succeeded" ? [endpoint, type.split(".")[0]] : [id],
  );
}

async function jsonPaths(owner: Caller, recording: Recording) {
  const paths = [...SINGLES, ...SEARCHES, ...LISTS.map((list) => `${list}?limit=200`)];
  for (const list of LISTS_WITH_DETAILS) {
    for (const size of [200, 3]) {
      const first = `${list}?limit=${size}`;
      const { next_cursor: cursor } = await owner.get(`/v1/${first}`);
      paths.push(first, ...(cursor ? [`${first}&cursor=${cursor}`] : []));
    }
    for (const item of await worthAskingFor(owner, list))
      paths.push(...[item.id, ...(item.merged_ids ?? [])].map((id) => `${list}/${id}`));
  }
  for (const { id } of await owner.list("/v1/connections")) paths.push(`connections/${id}/relays`);
  for (const { id } of await owner.list("/v1/conversations")) paths.push(`messages?conversation_id=${id}`);
  // By kind, since a later release may find something new to warn of.
  const kinds = new Set((await owner.list("/v1/alerts")).map(({ kind }) => kind));
  paths.push(`alerts?kind=${[...kinds]}`, ...statsPaths(recording, await owner.list("/v1/webhooks")));
  return paths;
}

async function questionsFor(owner: Caller, workspaceId: string, recording: Recording) {
  const question = (path: string, heldAs: Question["heldAs"]) => ({
    workspaceId,
    path: `/v1/${path}`,
    heldAs,
  });
  const formats = new Map(recording.endpoints.map(({ id, format }) => [id, format]));
  const chosen = new Set((await worthAskingFor(owner, "webhook-deliveries")).map(({ id }) => id));
  // The stream has every envelope, but these two formats have bytes of their own.
  const deliveries = (await owner.list("/v1/webhook-deliveries")).filter(
    ({ id, endpoint_id: endpoint }) => chosen.has(id) || ["cosend", "meta"].includes(formats.get(endpoint)!),
  );
  const bodies = deliveries.map((delivery) => {
    // A snapshot that was not yet taken will show the resource as the later release does.
    const isOpen = formats.get(delivery.endpoint_id) === "cosend" && delivery.attempt_count === 0;
    return question(`webhook-deliveries/${delivery.id}/body`, isOpen ? "json" : "bytes");
  });
  return [
    ...(await jsonPaths(owner, recording)).map((path) => question(path, "json")),
    ...bodies,
    question("exports/events", "bytes"),
    question("exports/deliveries", "csv"),
  ];
}

/** Asks the release everything about what it stored. */
export async function collectAnswers(opened: OpenRelease, recording: Recording): Promise<Answers> {
  const api: Answer[] = [];
  const streams = [];
  for (const workspaceId of recording.workspaceIds) {
    const owner = opened.ownerOf(workspaceId);
    for (const question of await questionsFor(owner, workspaceId, recording)) {
      const answer = await ask(owner, question);
      // A 404 is what expired and erased content answers.
      if (![200, 404].includes(answer.status)) throw new Error(`${question.path} answered ${answer.status}.`);
      api.push(answer);
    }
    const { window_starts_at: windowStart } = await owner.get("/v1/settings");
    const since = (await owner.list(`/v1/events?from=${windowStart}`)).at(-1).seq - 1;
    streams.push({ workspaceId, since, frames: await readStream(opened, owner, since) });
  }
  return { api, streams, metrics: await readStoredMetrics(opened) };
}
