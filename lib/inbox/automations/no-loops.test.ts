import { describe, expect, test } from "vitest";
import { ADA, openShop, replyWith, SEND_CALL, TEMPLATE_REPLY } from "@/e2e/support/automations";
import { reachableHarness } from "@/e2e/support/connected";
import { editOf, reactionTo } from "@/e2e/support/inbox";
import { changeBody, messageItem, numberValue } from "@/e2e/support/meta-bodies";
import { addPerson } from "@/e2e/support/people";
import { announced, echoTo, statusFor, wamidOn } from "@/e2e/support/people-bodies";
import { DAY, HOUR, MINUTE } from "@/lib/base/clock";
import { performNext } from "@/lib/base/outbox/outbox";
import { automationRuns } from "./perform-run";

const harness = reachableHarness();

describe("at most once for an event", () => {
  test("through Meta's repeat, a replay, a rebuild and a sample", async () => {
    const { api, source, addAutomation, addEndpoint, receive, message, sent, outcomes } =
      await openShop(harness);
    const endpoint = await addEndpoint();
    await addAutomation();
    const body = message();
    await receive(body, body);
    await receive(body);
    expect((await api("POST", `${endpoint.path}/replay`, { from_seq: 1 })).body.queued).toBeGreaterThan(0);
    await api("POST", "/v1/inbox/rebuild");
    const sample = await api("POST", `/v1/sources/${source.id}/samples`, { event_type: "message.inbound" });
    expect(sample.status).toBeLessThan(300);
    await receive();
    expect(await outcomes()).toEqual(["completed"]);
    expect(sent()).toHaveLength(1);
  });

  test("a message that comes during a rebuild is answered once that is over", async () => {
    const { api, addAutomation, receive, message, outcomes } = await openShop(harness);
    await addAutomation({ cooldown_minutes: 60 });
    await receive(message());
    await api("POST", "/v1/inbox/rebuild");
    await receive(message(), message({}, { waId: "12025550143" }));
    expect(await outcomes()).toEqual(["completed", "cooldown", "completed"]);
  });

  test("with several workers at once", async () => {
    const { addAutomation, deliver, decide, message, sent } = await openShop(harness);
    await addAutomation({ cooldown_minutes: 60 });
    const people = ["12025550143", "12025550144", "12025550145"];
    await deliver(...[...people, ...people].map((waId) => message({}, { waId })));
    await Promise.all([decide(), decide()]);
    await decide();
    await Promise.all(
      [harness.services, harness.services, harness.addServices()].map(async (worker) => {
        while (await performNext(worker, automationRuns));
      }),
    );
    expect(
      sent()
        .map(({ addressee }) => addressee.id)
        .sort(),
    ).toEqual(people);
  });

  test("when Meta took the reply and its answer was lost", async () => {
    const { addAutomation, receive, message, sent, runs } = await openShop(harness);
    await addAutomation();
    harness.graph.fail(SEND_CALL, "drop");
    await receive(message());
    harness.clock.advance(MINUTE);
    await receive();
    expect(await runs()).toMatchObject([
      { status: "failed", actions: [{ error: { may_have_happened: true } }] },
    ]);
    expect(sent()).toHaveLength(1);
  });

  test.each([
    ["just before it sends", "NEW.status = 'pending'", 0],
    ["after it has sent", "NEW.status <> 'pending'", 1],
  ])("when the worker loses its database %s", async (_, writes, sentByThen) => {
    const { addAutomation, receive, message, sent, runs, eventsOf } = await openShop(harness);
    const { db } = harness.services;
    await addAutomation();
    await db.$executeRawUnsafe(
      `CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE SQLSTATE '53100'; END $$`,
    );
    await db.$executeRawUnsafe(
      `CREATE TRIGGER refuse BEFORE UPDATE ON automation_runs FOR EACH ROW WHEN (${writes}) EXECUTE FUNCTION refuse()`,
    );
    await receive(message()).finally(() => db.$executeRawUnsafe("DROP FUNCTION refuse CASCADE"));
    expect(sent()).toHaveLength(sentByThen);

    harness.clock.advance(MINUTE);
    await receive();
    expect(await runs()).toMatchObject([
      { status: "completed", actions: [{ message_id: expect.any(String) }] },
    ]);
    expect(sent()).toHaveLength(1);
    expect(await eventsOf("automation.*")).toHaveLength(1);
  });

  test("and not at all if it is switched off between deciding and acting", async () => {
    const { api, addAutomation, deliver, decide, settle, message, outcomes } = await openShop(harness);
    const { path } = await addAutomation();
    await deliver(message());
    await decide();
    await api("PATCH", path, { enabled: false });
    await api("PATCH", path, { enabled: true });
    await settle();
    expect(await outcomes()).toEqual(["switched_off"]);
  });
});

describe("no reply", () => {
  test("to an echo, history, a reaction, an edit, a system message or a placeholder", async () => {
    const { addAutomation, receive, message, sent, outcomes, secondsAgo } = await openShop(harness);
    await addAutomation({
      event_types: ["message.inbound", "message.echo", "history.synced"],
      cooldown_minutes: 60,
      actions: [{ type: "mark_read" }, TEMPLATE_REPLY],
    });
    const timestamp = secondsAgo(0);
    const threads = [{ id: ADA.waId, messages: [messageItem({ timestamp })] }];
    await receive(
      echoTo({ waId: "12025550143" }, { timestamp }),
      changeBody("history", numberValue({ history: [{ threads }] })),
      message(reactionTo("wamid.A", "👍")),
      message(editOf("wamid.A", "Changed")),
      announced({ type: "user_changed_number", wa_id: "12025550145" }, { from: "12025550144", timestamp }),
      message({ id: "wamid.LATE", type: "unsupported", errors: [{ code: 131060 }] }),
    );
    expect(await outcomes()).toEqual([
      "echo",
      "history",
      "reaction",
      "edit",
      "system_message",
      "placeholder",
    ]);
    await receive(message({ id: "wamid.LATE" }));
    expect(sent()).toHaveLength(1);
  });

  test("to a conversation that history, an echo or an old message began", async () => {
    const { addAutomation, receive, message, outcomes, secondsAgo } = await openShop(harness);
    await addAutomation({ event_types: ["conversation.created"], actions: [TEMPLATE_REPLY] });
    const threads = [{ id: "12025550143", messages: [messageItem({ from: "12025550143" })] }];
    await receive(
      changeBody("history", numberValue({ history: [{ threads }] })),
      echoTo({ waId: "12025550144" }),
      message({ timestamp: secondsAgo(3600) }, { waId: "12025550145" }),
      message(),
    );
    expect(await outcomes()).toEqual(["not_a_message", "not_a_message", "too_old", "completed"]);
  });

  test("after a day's outage, wherever the message waited, though its alert is still raised", async () => {
    const { addAutomation, deliver, decide, receive, message, sent, runs } = await openShop(harness);
    await addAutomation({ actions: [TEMPLATE_REPLY, { type: "alert" }] });
    await deliver(message());
    await decide();
    await deliver(message());
    const keptByMeta = message();
    harness.clock.advance(DAY);
    await receive(keptByMeta);
    expect(await runs()).toMatchObject(
      Array(3).fill({ actions: [{ reason: "too_old" }, { status: "completed" }] }),
    );
    expect(sent()).toEqual([]);
  });

  test("outside the window, but for a template, and none to that one's statuses", async () => {
    const { addAutomation, receive, sent, outcomes, secondsAgo } = await openShop(harness);
    await addAutomation({ event_types: ["message.status"] });
    await addAutomation({ event_types: ["message.status"], actions: [TEMPLATE_REPLY] });
    await receive(
      statusFor(ADA, wamidOn(ADA.waId, "ELSEWHERE"), { status: "failed", timestamp: secondsAgo(0) }),
    );
    expect(await outcomes()).toEqual(["window_closed", "completed"]);

    harness.clock.advance(2 * DAY);
    await receive(statusFor(ADA, sent()[0].wamid, { timestamp: secondsAgo(0) }));
    expect((await outcomes()).slice(2)).toEqual(["own_output", "own_output"]);
  });

  test("over a person who has answered within the hour, even after the run was decided", async () => {
    const shop = await openShop(harness);
    const { api, addAutomation, deliver, decide, receive, message, outcomes, secondsAgo, number } = shop;
    const agent = await addPerson(harness, shop, "operator");
    const address = { from: number.id, to: ADA.waId };
    await addAutomation();
    const answers = {
      "the phone": () => deliver(echoTo(ADA, { timestamp: secondsAgo(0) })),
      "the console": () => agent.api("POST", "/v1/messages", { ...address, ...TEMPLATE_REPLY.message }),
      "a help desk": () => api("POST", "/v1/messages", { ...address, ...replyWith("On it").message }),
    };
    for (const [from, answer] of Object.entries(answers)) {
      await deliver(message());
      await decide();
      await answer();
      await receive();
      harness.clock.advance(59 * MINUTE);
      await receive(message());
      harness.clock.advance(2 * MINUTE);
      await receive(message());
      expect((await outcomes()).slice(-3), from).toEqual(["person_answered", "person_answered", "completed"]);
    }

    // A program's notification, an answer that is reported late and one to somebody else are no reason for silence.
    await api("POST", "/v1/messages", { ...address, ...TEMPLATE_REPLY.message });
    await receive(
      echoTo(ADA, { timestamp: secondsAgo(7200) }),
      echoTo({ waId: "12025550143" }, { timestamp: secondsAgo(0) }),
      message(),
    );
    expect((await outcomes()).at(-1)).toBe("completed");
  });
});

describe("no flood", () => {
  test("of two rules on one message, the older replies, and the other does the rest", async () => {
    const { addAutomation, receive, message, sent, runs } = await openShop(harness);
    await addAutomation({ actions: [replyWith("First")] });
    await addAutomation({ actions: [replyWith("Second"), { type: "mark_read" }] });
    await receive(message());
    expect(sent()).toMatchObject([{ body: { text: { body: "First" } } }]);
    expect((await runs())[1].actions).toMatchObject([{ reason: "already_replied" }, { status: "completed" }]);
  });

  test("a burst of five lines gets one reply, and the cooldown is the conversation's own", async () => {
    const { addAutomation, receive, message, outcomes } = await openShop(harness);
    await addAutomation({ cooldown_minutes: undefined });
    await receive(...Array.from({ length: 5 }, () => message()), message({}, { waId: "12025550143" }));
    expect(await outcomes()).toEqual(["completed", ...Array(4).fill("cooldown"), "completed"]);
    harness.clock.advance(59 * MINUTE);
    await receive(message());
    harness.clock.advance(2 * MINUTE);
    await receive(message());
    expect((await outcomes()).slice(6)).toEqual(["cooldown", "completed"]);
  });

  test("the cooldown holds when two conversations prove to be one person's", async () => {
    const { addAutomation, receive, message, outcomes } = await openShop(harness);
    await addAutomation({ cooldown_minutes: 60, filter: { "data.message.text.body": "Hi" } });
    const hi = { text: { body: "Hi" } };
    await receive(message({}, ADA), message(hi, { userId: "US.13490" }));
    await receive(message(hi, { ...ADA, userId: "US.13490" }));
    expect(await outcomes()).toEqual(["completed", "cooldown"]);
  });

  test("another bot that always answers gets ten replies, from all rules together", async () => {
    const { addAutomation, receive, message, sent, outcomes } = await openShop(harness);
    await addAutomation({ cooldown_minutes: 60 });
    await addAutomation();
    for (let answered = -1; answered < sent().length; answered++) await receive(message());
    expect(sent()).toHaveLength(10);
    expect((await outcomes()).at(-1)).toBe("hourly_limit");

    harness.clock.advance(HOUR);
    await receive(message());
    expect(sent()).toHaveLength(11);
  });

  test("a rule that takes every event is not run by what it has done", async () => {
    const { addAutomation, receive, message, sent, runs } = await openShop(harness);
    const filter = { type: { $nin: ["contact.created", "conversation.created"] } };
    await addAutomation({
      event_types: ["*"],
      filter,
      actions: [TEMPLATE_REPLY, { type: "resolve" }, { type: "alert" }],
    });
    await receive(message());
    expect((await runs()).map(({ event_type, reason }) => [event_type, reason])).toEqual([
      ["message.inbound", null],
      ["message.outbound", "own_output"],
      ["conversation.updated", "own_output"],
      ["automation.completed", "own_output"],
    ]);
    expect(sent()).toHaveLength(1);
  });
});
