import { describe, expect, test } from "vitest";
import { enterPortal } from "@/e2e/support/agency";
import { openAccount, reachableHarness } from "@/e2e/support/connected";
import { callApi, clientOf } from "@/e2e/support/harness";
import { textMessage } from "@/e2e/support/meta-bodies";
import { addPerson, uniqueEmail } from "@/e2e/support/people";
import { startTask } from "@/lib/base/tasks/tasks";
import { inboxFollower } from "@/lib/inbox/projection/follower";
import { followLogs } from "@/lib/log/follow/follow-logs";
import type { Operation } from "./operation";
import { OPERATIONS } from "./routes/operations";

// Who may call what is stated here a second time, so that a slip in a route's `access` shows.
// Any other GET is open to all members and keys, and any other change takes an operator.
const OPEN_TO_ANYONE = [
  "getOpenApiDocument",
  "getSignInOptions",
  "setUp",
  "requestPasswordReset",
  "previewPasswordReset",
  "resetPassword",
  "previewInvitation",
  "signUpWithInvitation",
  "previewPortalLink",
];
const FOR_PEOPLE = [
  "getMe",
  "updateMe",
  "changePassword",
  "createWorkspace",
  "acceptInvitation",
  "leaveWorkspace",
];
const FOR_OWNERS = [
  "changeMemberRole",
  "removeMember",
  "createInvitation",
  "listInvitations",
  "withdrawInvitation",
];
const FOR_OWNERS_AND_WRITE_KEYS = [
  "createApiKey",
  "listApiKeys",
  "revokeApiKey",
  "renameWorkspace",
  "updateSettings",
  "confirmClock",
  "rebuildInbox",
  "eraseContact",
  "sendTestAlert",
  "createAlertChannel",
  "updateAlertChannel",
  "deleteAlertChannel",
  "testAlertChannel",
  ...["createClient", "updateClient", "deleteClient", "createPortalLink", "revokePortalLinks"],
];
const FOR_SEND_KEYS_TOO = ["sendMessage", "markMessageRead", "listTemplates"];

/** For routes with an id whose body cannot be `{}`. */
const BODIES: Record<string, object> = {
  sendSample: { event_type: "message.inbound" },
  updateConversation: { status: "resolved" },
  changeMemberRole: { role: "operator" },
  createPortalLink: { role: "viewer" },
};

const CALLERS = [
  "nobody",
  "a wrong key",
  "a send key",
  "a read key",
  "a write key",
  "viewer",
  "operator",
  "owner",
  "a portal's operator",
] as const;
type Caller = (typeof CALLERS)[number];

function whoMay({ id, method }: Operation): readonly Caller[] {
  if (OPEN_TO_ANYONE.includes(id)) return CALLERS;
  if (id === "getMe") return ["viewer", "operator", "owner", "a portal's operator"];
  if (FOR_PEOPLE.includes(id)) return ["viewer", "operator", "owner"];
  if (FOR_OWNERS.includes(id)) return ["owner"];
  if (FOR_OWNERS_AND_WRITE_KEYS.includes(id)) return ["a write key", "owner"];
  const usual: Caller[] =
    method === "GET" ? CALLERS.slice(3) : ["a write key", "operator", "owner", "a portal's operator"];
  return FOR_SEND_KEYS_TOO.includes(id) ? [...usual, "a send key"] : usual;
}

const harness = reachableHarness();

/** A client, and each kind of caller that it has of its own. */
async function addClientOf({ api }) {
  const { id } = (await api("POST", "/v1/clients", { name: "Shop", waba_ids: [] })).body;
  const { key } = (
    await api("POST", "/v1/api-keys", { name: "Own", scope: "write" }, { "postern-workspace": id })
  ).body;
  const { url } = (await api("POST", `/v1/clients/${id}/portal-links`, { role: "operator" })).body;
  return {
    id,
    ...clientOf(harness.services, { authorization: `Bearer ${key}` }),
    owner: await addPerson(harness, { id }, "owner"),
    visitor: (await enterPortal(harness, url))!,
  };
}

async function headersOf(caller: Caller): Promise<Record<string, string>> {
  if (caller === "nobody") return {};
  if (caller === "a wrong key") return { authorization: "Bearer not-a-key" };
  const workspace = await harness.addWorkspace();
  if (caller === "a read key") return { authorization: `Bearer ${await workspace.addKey("read")}` };
  if (caller === "a send key") return { authorization: `Bearer ${await workspace.addKey("send")}` };
  if (caller === "a portal's operator") return { cookie: (await addClientOf(workspace)).visitor.cookie };
  if (caller === "a write key") return { authorization: `Bearer ${workspace.key}` };
  return { cookie: (await addPerson(harness, workspace, caller)).cookie };
}

test.each(CALLERS)("every route lets %s in or not as it should", async (caller) => {
  const headers = await headersOf(caller);
  const refusal = caller === "nobody" || caller === "a wrong key" ? 401 : 403;
  const leavingLast = OPERATIONS.toSorted(
    (a, b) => Number(a.id === "leaveWorkspace") - Number(b.id === "leaveWorkspace"),
  );
  for (const operation of leavingLast) {
    const { id, method, path } = operation;
    // No such id and no such field, so that being let in changes next to nothing.
    const body = operation.body && { no_such_field: true };
    const { status, text } = await callApi(
      harness.services,
      method,
      path.replace(/\{\w+\}/g, "1"),
      body,
      headers,
    );
    const advice = `${id} answered ${text.slice(0, 200)}. If that is right, put it in one of the lists above.`;
    if (whoMay(operation).includes(caller)) expect.soft([401, 403, 500], advice).not.toContain(status);
    else expect.soft(status, advice).toBe(refusal);
  }
});

test.each([
  ["a parameter", "?no_such=true", undefined],
  ["an empty parameter", "?no_such", undefined],
  ["a field", "", { no_such: true }],
])("every route that changes something refuses %s that it does not know", async (_, query, body) => {
  const headers = await headersOf("owner");
  for (const { id, method, path } of OPERATIONS.filter(({ method }) => method !== "GET")) {
    // Its body is Meta's own, and Meta judges the fields.
    if (id === "sendMessage" && body) continue;
    const answer = await callApi(
      harness.services,
      method,
      path.replace(/\{\w+\}/g, "1") + query,
      body,
      headers,
    );
    expect
      .soft(answer.body.error?.details.fields, id)
      .toContainEqual(expect.objectContaining({ path: "no_such" }));
  }
});

test("a dry run that is asked for in the URL does nothing, and says where it belongs", async () => {
  const { api, realIds } = await furnishWorkspace();
  const replay = await api("POST", `/v1/webhooks/${realIds.webhooks}/replay?dry_run=true`);
  expect(replay.body.error.message).toContain("in the JSON body");
  expect((await api("DELETE", `/v1/contacts/${realIds.contacts}?dry_run=true`)).status).toBe(422);
  expect((await api("GET", `/v1/contacts/${realIds.contacts}`)).status).toBe(200);
});

/** A workspace with one of everything, and the id of each under the word that precedes it in paths. */
async function furnishWorkspace() {
  const workspace = await openAccount(harness);
  const owner = await addPerson(harness, workspace, "owner");
  const first = async (path: string) => (await workspace.api("GET", path)).body.data[0].id;
  const number = await workspace.addNumber();
  const endpoint = await workspace.addEndpoint();
  await workspace.post(textMessage(number.to));
  await followLogs(harness.services, inboxFollower);
  const ids: Record<string, string> = {
    sources: workspace.source.id,
    clients: (await workspace.api("POST", "/v1/clients", { name: "Sibling", waba_ids: [] })).body.id,
    accounts: workspace.account.id,
    connections: number.connectionId,
    webhooks: endpoint.id,
    events: await first("/v1/events"),
    "webhook-deliveries": await first("/v1/webhook-deliveries"),
    replays: (await workspace.api("POST", `${endpoint.path}/replay`, { from_seq: 1 })).body.replay_id,
    tasks: await startTask(harness.services.db, {
      workspaceId: workspace.id,
      kind: "delete_endpoint",
      subjectId: endpoint.id,
      now: harness.clock.now(),
    }),
    "alert-channels": (
      await workspace.api("POST", "/v1/alert-channels", { type: "webhook", url: endpoint.receiver.url })
    ).body.id,
    alerts: (await workspace.api("POST", "/v1/alerts/test")).body.id,
    contacts: await first("/v1/contacts"),
    conversations: await first("/v1/conversations"),
    messages: await first("/v1/messages"),
    automations: (
      await workspace.api("POST", "/v1/automations", {
        name: "Read",
        event_types: ["*"],
        actions: [{ type: "mark_read" }],
      })
    ).body.id,
    media: harness.graph.addMedia(Buffer.from("A file"), "text/plain"),
    "api-keys": (await workspace.api("POST", "/v1/api-keys", { name: "Spare", scope: "read" })).body.id,
    members: (await addPerson(harness, workspace, "viewer")).id,
    invitations: (await owner.api("POST", "/v1/invitations", { email: uniqueEmail(), role: "viewer" })).body
      .id,
  };
  return { ...workspace, owner, number, realIds: ids };
}

async function addStranger() {
  const workspace = await harness.addWorkspace();
  return { ...workspace, owner: await addPerson(harness, workspace, "owner") };
}

describe("another workspace", () => {
  test("finds nothing under the real ids of the first", async () => {
    const [first, stranger] = [await furnishWorkspace(), await addStranger()];
    const requests = OPERATIONS.filter(({ path }) => path.includes("{")).map(
      ({ id, method, path, body }) => ({
        id,
        method,
        body: body && (id.startsWith("preview") ? { event_id: first.realIds.events } : (BODIES[id] ?? {})),
        path: path.replace(/([\w-]+)\/\{\w+\}/g, (_, word) => {
          expect(
            first.realIds[word],
            `Give furnishWorkspace() an id for "${word}", which ${id} needs.`,
          ).toBeDefined();
          return `${word}/${first.realIds[word]}`;
        }),
      }),
    );

    const client = await addClientOf(first);
    for (const { id, method, path, body } of requests) {
      const callers = [stranger.owner, client.owner];
      if (!FOR_OWNERS.includes(id)) callers.push(stranger, client);
      if (![...FOR_OWNERS, ...FOR_OWNERS_AND_WRITE_KEYS].includes(id)) callers.push(client.visitor);
      for (const { api } of callers) {
        const { status, text } = await api(method, path, body);
        expect.soft(status, `${id} answered ${text}. For a 422, add a valid body to BODIES.`).toBe(404);
      }
    }

    // The same requests from inside prove that the ids were real. What others depend on is deleted last.
    const deletions = requests.filter(({ method }) => method === "DELETE").reverse();
    for (const { id, method, path, body } of [
      ...requests.filter(({ method }) => method !== "DELETE"),
      ...deletions,
    ]) {
      const { status, text } = await first.owner.api(method, path, body);
      expect.soft([403, 404, 500], `${id} answered its own workspace ${text}`).not.toContain(status);
    }
  });

  test("is not found by a client's people who name their parent or a sibling", async () => {
    const parent = await harness.addWorkspace();
    const [client, sibling] = [await addClientOf(parent), await addClientOf(parent)];
    for (const { id, method, path, access } of OPERATIONS) {
      if (access === "public" || FOR_PEOPLE.includes(id)) continue;
      for (const [index, { api }] of [client, client.owner, client.visitor].entries()) {
        // One check serves both, so each caller takes them in turn.
        const named = (index + path.length) % 2 ? parent.id : sibling.id;
        const { body } = await api(method, path.replace(/\{\w+\}/g, "1"), undefined, {
          "postern-workspace": named,
        });
        expect
          .soft(body.error, id)
          .toMatchObject({ code: "not_found", details: { reason: "no_such_workspace" } });
      }
    }
  });

  test("sees none of the first one's ids in any list, and cannot build on them", async () => {
    const [first, stranger] = [await furnishWorkspace(), await addStranger()];
    const ids = new RegExp([first.id, first.owner.id, ...Object.values(first.realIds)].join("|"));
    for (const { id, method, path } of OPERATIONS) {
      if (method !== "GET" || path.includes("{")) continue;
      expect.soft((await stranger.owner.api(method, path)).text, id).not.toMatch(ids);
      const naming = await stranger.api(method, path, undefined, { "postern-workspace": first.id });
      expect.soft(naming.text, `${id}, with a key that names the workspace`).not.toMatch(ids);
      if (OPEN_TO_ANYONE.includes(id)) continue;
      expect.soft((await stranger.owner.api(method, `${path}?workspace=${first.id}`)).status, id).toBe(403);
    }
    const borrowed = await stranger.api("POST", "/v1/connections", {
      ...first.ids,
      phone_number_id: first.number.id,
    });
    expect([404, 422]).toContain(borrowed.status);
    expect((await stranger.api("GET", "/v1/connections")).body.data).toEqual([]);
  });
});
