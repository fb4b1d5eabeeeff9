import { describe, expect, test } from "vitest";
import { ADA, openShop, replyWith, SEND_CALL } from "@/e2e/support/automations";
import { reachableHarness } from "@/e2e/support/connected";
import { tablesHolding } from "@/e2e/support/find-in-tables";
import { templateUpdate } from "@/e2e/support/meta-bodies";
import { finishTasks } from "@/e2e/support/pipeline";
import { DAY, HOUR, MINUTE } from "@/lib/base/clock";
import { purge } from "@/lib/data/retention/purge";
import { tellAlerts } from "@/lib/monitoring/alerts/tell-alerts";
import { DAYS } from "./opening-hours";

const harness = reachableHarness();

describe("the API", () => {
  test("saves, finds, changes and deletes an automation, and audits that", async () => {
    const { api, addAutomation } = await openShop(harness);
    const labels = { external_id: "greeting", metadata: { team: "shop" } };
    const { path, ...made } = await addAutomation({
      ...labels,
      cooldown_minutes: undefined,
      filter: { seq: 1 },
    });
    await addAutomation({ name: "Another" });
    expect(made).toMatchObject({ ...labels, enabled: true, cooldown_minutes: 60, hours: null });
    expect((await api("GET", "/v1/automations?external_id=greeting")).body.data).toEqual([made]);
    const { name, event_types, actions } = made;
    expect((await api("POST", "/v1/automations", { name, event_types, actions, ...labels })).status).toBe(
      409,
    );

    const changed = await api("PATCH", path, { name: "Hello", filter: null });
    expect(changed.body).toEqual({ ...made, name: "Hello", filter: null, updated_at: expect.any(String) });
    const late = await api("PATCH", path, { name: "Mine", expected: { name: "Greeting" } });
    expect(late.body.error.details.current).toEqual({ name: "Hello" });
    await api("PATCH", path, { enabled: false });
    await api("DELETE", path);
    expect((await api("GET", path)).status).toBe(404);
    expect(
      (await api("GET", `/v1/audit-log?target_id=${made.id}`)).body.data.map(({ action }) => action),
    ).toEqual(["deleted", "disabled", "updated", "created"].map((what) => `automation.${what}`));
  });

  test("names every bad field at once", async () => {
    const { api } = await harness.addWorkspace();
    const { status, body } = await api("POST", "/v1/automations", {
      name: "Bad",
      event_types: ["message.inbond"],
      filter: { type: { $where: "1" } },
      hours: {
        time_zone: "Mars/Olympus",
        open: [{ days: ["someday"], from: "9am", to: "25:00" }],
        when: "closed",
      },
      cooldown_minutes: -1,
      actions: [
        { type: "reply", message: { to: "12025550199", text: { body: " " } } },
        { type: "reply", message: { type: "image" } },
        { type: "forward" },
        { type: "alert", message: {} },
      ],
    });
    expect(status).toBe(422);
    expect(body.error.details.fields.map(({ path }) => path).sort()).toEqual([
      "actions.0.message.text.body",
      "actions.0.message.to",
      "actions.1.message.image",
      "actions.2.type",
      "actions.3.message",
      "cooldown_minutes",
      "event_types.0",
      "filter.type.$where",
      "hours.open.0.days.0",
      "hours.open.0.from",
      "hours.open.0.to",
      "hours.time_zone",
    ]);
    const twice = { name: "Twice", event_types: ["*"], actions: [replyWith("One"), replyWith("Two")] };
    expect((await api("POST", "/v1/automations", twice)).body.error.message).toContain("once at most");
  });

  test("follows a log only while an automation is on, and runs on nothing from before", async () => {
    const { api, id, addAutomation, deliver, receive, message, sent } = await openShop(harness);
    const isFollowed = async () =>
      (await harness.services.db.cursor.count({ where: { workspaceId: id, follower: "automations" } })) > 0;
    const { path } = await addAutomation({ enabled: false });
    await deliver(message());
    expect(await isFollowed()).toBe(false);

    // With another one on, the follower is behind when this one is switched on.
    const other = await addAutomation({ event_types: ["template.*"] });
    await deliver(message());
    await api("PATCH", path, { enabled: true });
    await deliver(message());
    await api("PATCH", path, { enabled: true, name: "Still on" });
    await receive();
    expect(sent()).toHaveLength(1);

    await api("DELETE", other.path);
    expect(await isFollowed()).toBe(true);
    await api("PATCH", path, { enabled: false });
    expect(await isFollowed()).toBe(false);
  });
});

describe("a run", () => {
  test("does each action, tells of it in an event, and marks its reply in the inbox", async () => {
    const { api, addAutomation, receive, message, sent, runs, eventsOf, number } = await openShop(harness);
    const actions = [{ type: "alert" }, { type: "mark_read" }, replyWith("Bye \0"), { type: "resolve" }];
    const { id } = await addAutomation({ actions, filter: { "data.message.text.body": "Stop" } });
    await receive(message(), message({ id: "wamid.STOP", text: { body: "Stop" } }));

    expect(sent()).toMatchObject([{ fate: "deliverable", body: { to: ADA.waId, text: { body: "Bye \0" } } }]);
    expect(number.received.get("wamid.STOP").isRead).toBe(true);
    const [conversation] = (await api("GET", "/v1/conversations")).body.data;
    expect(conversation.status).toBe("resolved");
    await tellAlerts(harness.services);
    expect((await api("GET", "/v1/alerts?kind=automation")).body.data).toMatchObject([{ subject_id: id }]);

    const [run, ...others] = await runs();
    expect(others).toEqual([]);
    expect(run).toMatchObject({
      status: "completed",
      conversation_id: conversation.id,
      actions: actions.map(({ type }) => ({ type, status: "completed" })),
    });
    expect(await eventsOf("automation.*")).toMatchObject([
      { type: "automation.completed", wa_id: ADA.waId, data: run },
    ]);
    const reply = (await api("GET", `/v1/messages/${run.actions[2].message_id}`)).body;
    expect(reply.automation).toEqual({ id, name: "Greeting", run_id: run.id });
    expect(await runs(`event_id=${run.event_id}&status=completed&automation_id=${id}`)).toEqual([run]);
    expect(await runs(`event_id=evt_${"0".repeat(26)}`)).toEqual([]);
  });

  test("replies to someone with no phone number by their user id, and to a group in the group", async () => {
    const { addAutomation, receive, message, sent } = await openShop(harness);
    await addAutomation();
    await receive(message({}, { userId: "US.13490" }), message({ group_id: "GROUP1" }));
    expect(sent()).toMatchObject([
      { fate: "deliverable", addressee: { kind: "user_id", id: "US.13490" } },
      { fate: "deliverable", addressee: { kind: "group", id: "GROUP1" } },
    ]);
  });

  test("fails with Meta's reason, goes on with the rest, and leaves the unanswered conversation open", async () => {
    const { addAutomation, receive, message, eventsOf } = await openShop(harness);
    const missing = { type: "template", template: { name: "no_such", language: { code: "en_US" } } };
    await addAutomation({
      actions: [{ type: "reply", message: missing }, { type: "mark_read" }, { type: "resolve" }],
    });
    await receive(message());
    const actions = [
      { status: "failed", error: { meta_code: 132001, may_have_happened: false } },
      { status: "completed" },
      { status: "skipped", reason: "reply_not_sent" },
    ];
    expect(await eventsOf("automation.*")).toMatchObject([{ type: "automation.failed", data: { actions } }]);
  });

  test("waits out Meta's rate limit, but only while the message is fresh", async () => {
    const { addAutomation, receive, message, sent, outcomes, secondsAgo } = await openShop(harness);
    await addAutomation({ cooldown_minutes: 60 });
    harness.graph.fail(SEND_CALL, { code: 130429 });
    await receive(message(), message());
    expect(await outcomes()).toEqual(["pending", "pending"]);
    harness.clock.advance(MINUTE);
    await receive();
    expect(await outcomes()).toEqual(["completed", "cooldown"]);

    harness.graph.fail(SEND_CALL, { code: 130429 }, { times: 7 });
    await receive(message({ timestamp: secondsAgo(8 * 60 + 30) }, { waId: "12025550143" }));
    for (let minute = 0; minute < 7; minute++) {
      harness.clock.advance(MINUTE);
      await receive();
    }
    expect((await outcomes()).at(-1)).toBe("failed");
    expect(sent()).toHaveLength(1);
  });

  test("does not resolve over a message that came after its own", async () => {
    const { api, addAutomation, receive, message, outcomes } = await openShop(harness);
    await addAutomation({ filter: { "data.message.text.body": "Thanks" }, actions: [{ type: "resolve" }] });
    await receive(message({ text: { body: "Thanks" } }), message({ text: { body: "One more thing" } }));
    expect(await outcomes()).toEqual(["newer_message"]);
    expect((await api("GET", "/v1/conversations")).body.data).toMatchObject([{ status: "open" }]);
  });

  test("alerts for each event that has no conversation, whatever the cooldown", async () => {
    const { addAutomation, receive, runs } = await openShop(harness);
    await addAutomation({
      event_types: ["template.*"],
      cooldown_minutes: 60,
      actions: [{ type: "resolve" }, { type: "alert" }],
    });
    await receive(templateUpdate(), templateUpdate());
    const run = { status: "completed", actions: [{ reason: "no_conversation" }, { status: "completed" }] };
    expect(await runs()).toMatchObject([run, run]);
  });

  test("keeps to its hours", async () => {
    const { addAutomation, receive, message, outcomes } = await openShop(harness);
    harness.clock.advance(DAY - (harness.clock.now().getTime() % DAY) + 16 * HOUR);
    const hours = { time_zone: "UTC", open: [{ days: DAYS, from: "09:00", to: "17:00" }] };
    const closed = await addAutomation({ hours: { ...hours, when: "closed" } });
    const open = await addAutomation({ hours: { ...hours, when: "open" } });
    await receive(message());
    harness.clock.advance(2 * HOUR);
    await receive(message());
    expect(await outcomes(`automation_id=${closed.id}`)).toEqual(["outside_hours", "completed"]);
    expect(await outcomes(`automation_id=${open.id}`)).toEqual(["completed", "outside_hours"]);
  });
});

test("a preview says what would have happened when the event came, and does nothing", async () => {
  const { api, addAutomation, receive, message, sent, runs, eventsOf } = await openShop(harness);
  const { path } = await addAutomation({ cooldown_minutes: 60 });
  await receive(message(), message());
  await api("PATCH", path, { enabled: false });
  harness.clock.advance(2 * DAY);
  const [first, second] = (await eventsOf("message.inbound")).map(({ id }) => ({ event_id: id }));
  const preview = async (body: object, at = `${path}/preview`) => (await api("POST", at, body)).body;

  expect(await preview(first)).toMatchObject({
    matches: true,
    would_run: true,
    actions: [{ would_run: true, request: { to: ADA.waId, text: { body: "Hello" } } }],
  });
  expect(await preview(second)).toMatchObject({ matches: true, would_run: false, reason: "cooldown" });
  expect(await preview({ ...second, cooldown_minutes: 0 })).toMatchObject({ would_run: true });
  expect(await preview({ ...first, filter: { seq: 0 } })).toMatchObject({
    matches: false,
    reason: "filtered_out",
  });
  const draft = { ...first, event_types: ["message.*"], actions: [{ type: "mark_read" }, replyWith("Hi")] };
  expect((await preview(draft, "/v1/automations/preview")).actions).toMatchObject([
    { would_run: true },
    { would_run: false, reason: "already_replied" },
  ]);
  expect([sent().length, (await runs()).length]).toEqual([1, 2]);
});

describe("what a run stores", () => {
  async function withFailureQuoting(waId: string) {
    const shop = await openShop(harness);
    await shop.addAutomation();
    harness.graph.fail(SEND_CALL, { code: 131009, message: `Cannot write to ${waId}` });
    await shop.receive(shop.message({}, { waId }));
    expect(await tablesHolding(harness.services, waId)).toContain("automation_runs");
    return shop;
  }

  test("goes with an erasure, and a run that was waiting sends nothing", async () => {
    const waId = "19995550171";
    const { api, deliver, decide, settle, message, runs, sent } = await withFailureQuoting(waId);
    await deliver(message({}, { waId }));
    await decide();
    await api("DELETE", `/v1/contacts/${(await api("GET", "/v1/contacts")).body.data[0].id}`);
    expect(await runs()).toEqual([]);
    await finishTasks(harness.services);
    await settle();
    expect(sent()).toEqual([]);
    expect(await tablesHolding(harness.services, waId)).toEqual([]);
  });

  test("goes with its event, when that expires", async () => {
    const { runs } = await withFailureQuoting("19995550172");
    harness.clock.advance(91 * DAY);
    expect(await runs()).toEqual([]);
    await purge(harness.services);
    expect(await tablesHolding(harness.services, "19995550172")).toEqual([]);
  });
});

test("POST /v1/messages/{id}/read marks a message that Meta knows the number to have received", async () => {
  const { api, receive, post, message, number } = await openShop(harness);
  await receive(message({ id: "wamid.KNOWN" }));
  await post(message({ id: "wamid.UNKNOWN" }));
  const ours = await api("POST", "/v1/messages", { from: number.id, to: ADA.waId, text: { body: "Hi" } });
  await receive();
  const markRead = async (wamid: string, body?: object) =>
    api(
      "POST",
      `/v1/messages/${(await api("GET", `/v1/messages?wamid=${wamid}`)).body.data[0].id}/read`,
      body,
    );

  expect((await markRead("wamid.KNOWN")).body).toMatchObject({ read: true });
  expect(number.received.get("wamid.KNOWN").isRead).toBe(true);
  expect((await markRead("wamid.KNOWN", { typing_indicator: true })).status).toBe(200);
  expect(harness.graph.calls.at(-1).body.typing_indicator).toEqual({ type: "text" });
  expect((await markRead("wamid.UNKNOWN")).body.error.details.meta_code).toBe(131009);
  expect((await markRead(ours.body.wamid)).body.error.details.reason).toBe("not_inbound");
});
