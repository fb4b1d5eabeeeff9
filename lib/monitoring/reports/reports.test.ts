import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { openWindow } from "@/cli/demo/meta-stand-in/windows";
import { TEMPLATES } from "@/cli/demo/templates";
import { openAccount, reachableHarness } from "@/e2e/support/connected";
import { tablesHolding } from "@/e2e/support/find-in-tables";
import { startHarness } from "@/e2e/support/harness";
import { openInbox } from "@/e2e/support/inbox";
import { messagesBody, PHONE_NUMBER_ID, statusItem, textMessage } from "@/e2e/support/meta-bodies";
import { echoTo, T, wamidOn } from "@/e2e/support/people-bodies";
import { finishTasks } from "@/e2e/support/pipeline";
import { DAY, HOUR } from "@/lib/base/clock";
import { startTask } from "@/lib/base/tasks/tasks";
import { purge } from "@/lib/data/retention/purge";
import { inboxFollower } from "@/lib/inbox/projection/follower";
import { raiseDue } from "@/lib/inbox/projection/raise-due";
import { MAX_CAMPAIGNS_A_DAY } from "@/lib/inbox/usage/campaigns";
import { followLogs } from "@/lib/log/follow/follow-logs";
import { followLog } from "@/lib/log/follow/follower";
import { FIGURES } from "./schemas";

const harness = reachableHarness();
const MARKETING = { billable: true, pricing_model: "PMP", category: "marketing" };
/** T is 08:00 on this day. */
const DATE = "2027-01-15";
const MIDNIGHT = T + 16 * 3600;

const status = (id: string, word: string, { campaign, pricing, more, ...options }: any = {}) => ({
  ...statusItem({ id, status: word, ...options }),
  biz_opaque_callback_data: campaign,
  pricing,
  ...more,
});
const post = (...statuses: object[]) => messagesBody({ statuses });

function reportsOf({ api }) {
  const report = async (query = "") => {
    const answer = await api("GET", `/v1/reports/messages?${query}`);
    expect(answer.status, answer.text).toBe(200);
    return answer.body;
  };
  return {
    report,
    /** By key, each as [sent, delivered, read, failed, billable]. */
    rows: async (query: string) =>
      Object.fromEntries(
        (await report(query)).data.map((row) => [row.key, FIGURES.map((name) => row[name])]),
      ),
    total: async (query = "") => Object.values((await report(query)).total),
  };
}

async function openShop() {
  const inbox = await openInbox(harness);
  return { ...inbox, ...reportsOf(inbox) };
}

test("counts each message once in each column that it reached, under every grouping and filter", async () => {
  const { receive, rows, total, report } = await openShop();
  const spring = { campaign: "spring", pricing: MARKETING };
  await receive(
    textMessage(),
    post(
      status("A", "sent", spring),
      status("A", "read", { ...spring, timestamp: MIDNIGHT + 5 }),
      status("B", "played", { ...spring, recipientId: "447700900123" }),
      status("C", "sent", spring),
      status("C", "failed", { errorCode: 131026 }),
      status("D", "failed", { timestamp: MIDNIGHT }),
      status("E", "delivered", { pricing: { type: "free_customer_service", category: "service" } }),
      status("F", "failed", { more: { type: "payment" } }),
    ),
    messagesBody(
      { statuses: [status("G", "delivered", { pricing: { type: "regular", category: "utility" } })] },
      { phoneNumberId: "77" },
    ),
  );

  expect((await report()).data).toEqual([
    { key: DATE, sent: 5, delivered: 4, read: 2, failed: 1, billable: 3 },
    { key: "2027-01-16", sent: 0, delivered: 0, read: 0, failed: 1, billable: 0 },
  ]);
  expect(await rows("group_by=phone_number_id")).toEqual({
    [PHONE_NUMBER_ID]: [4, 3, 2, 2, 2],
    77: [1, 1, 0, 0, 1],
  });
  expect(await rows("group_by=template")).toEqual({ unknown: [5, 4, 2, 2, 3] });
  expect(await rows("group_by=category")).toEqual({
    marketing: [3, 2, 2, 1, 2],
    service: [1, 1, 0, 0, 0],
    utility: [1, 1, 0, 0, 1],
    unknown: [0, 0, 0, 1, 0],
  });
  expect(await rows("group_by=Country")).toEqual({ US: [4, 3, 1, 2, 2], GB: [1, 1, 1, 0, 1] });
  expect(await rows("group_by=error_code")).toEqual({
    131026: [1, 0, 0, 1, 0],
    unknown: [0, 0, 0, 1, 0],
    null: [4, 4, 2, 0, 3],
  });
  expect(await rows("group_by=campaign")).toEqual({ spring: [3, 2, 2, 1, 2], null: [2, 2, 0, 1, 1] });

  expect(await total("campaign=spring,autumn&country=gb")).toEqual([1, 1, 1, 0, 1]);
  expect(await total("phone_number_id=77&category=Utility&template=unknown")).toEqual([1, 1, 0, 0, 1]);
  expect(await total("template=order_update")).toEqual([0, 0, 0, 0, 0]);
  expect(await total("to=2027-01-16")).toEqual([5, 4, 2, 1, 3]);
  expect(await report("from=2027-01-15T22:00-05:00&to=2027-01-16T04:00Z")).toMatchObject({
    from: "2027-01-16T00:00:00.000Z",
    to: "2027-01-17T00:00:00.000Z",
    data: [{ key: "2027-01-16" }],
  });
  expect(await report("group_by=category&limit=1")).toMatchObject({
    data: [{ key: "marketing" }],
    has_more: true,
    total: { sent: 5 },
  });
});

test.each([
  ["group_by=week", "group_by"],
  ["format=xlsx", "format"],
  ["from=2027-01-02&to=2027-01-02", "to"],
  ["campaign=%00", "campaign.0"],
  ["campain=spring", "campain"],
])("refuses %s by name", async (query, path) => {
  const { api } = await harness.addWorkspace();
  const { body } = await api("GET", `/v1/reports/messages?${query}`);
  expect(body.error).toMatchObject({ code: "validation_failed", details: { fields: [{ path }] } });
});

test("names the template of a message sent through Postern, even when its status comes first", async () => {
  const shop = await openAccount(harness);
  shop.account.templates = TEMPLATES;
  const number = await shop.addNumber();
  openWindow(number, "12025550142");
  const follow = () => followLogs(harness.services, inboxFollower);
  const delivered = (id: string) =>
    shop.post(messagesBody({ statuses: [status(id, "delivered")] }, number.to));
  const send = async (body: object) =>
    (await shop.api("POST", "/v1/messages", { from: number.id, to: "+1 202 555 0142", ...body })).body.wamid;
  const template = { name: "opening_hours", language: { code: "en_US" } };
  const wamid = await send({ type: "template", template, biz_opaque_callback_data: "hours" });
  await follow();
  const { rows, report } = reportsOf(shop);
  expect((await report()).data).toEqual([]);

  await delivered(wamid);
  await delivered(await send({ type: "text", text: { body: "Hello" } }));
  await delivered("wamid.PHONE");
  await follow();
  expect((await rows("group_by=template")).unknown).toEqual([1, 1, 0, 0, 0]);
  await shop.post(echoTo({ waId: "12025550142" }, { id: "wamid.PHONE" }));
  await follow();
  expect(await rows("group_by=template")).toEqual({ opening_hours: [1, 1, 0, 0, 0], null: [2, 2, 0, 0, 0] });
  expect(await rows("group_by=campaign&template=Opening_Hours")).toEqual({ hours: [1, 1, 0, 0, 0] });
});

test("no order, batching or repeat of statuses changes a figure, and usage.daily agrees", async () => {
  const person = (index: number) => `${["120255501", "4477009001", "49151123456"][index % 3]}1${index}`;
  const anyStatus = fc.record({
    message: fc.nat(4),
    word: fc.constantFrom("sent", "delivered", "read", "played", "failed", "deleted"),
    timestamp: fc.constantFrom(MIDNIGHT - 1, MIDNIGHT, MIDNIGHT + 86_400),
    pricing: fc.constantFrom(undefined, MARKETING, { billable: false, category: "service" }),
    campaign: fc.constantFrom(undefined, "spring", "autumn"),
    errorCode: fc.constantFrom(131026, 131049),
    isByUserId: fc.boolean(),
  });
  // As in a broadcast from the phone, the wamids differ only in the person.
  const bodyOf = ({ message, word, isByUserId, errorCode, ...options }) => {
    const id = wamidOn(isByUserId ? `US.${message}` : person(message), "KEY", { isOwn: true });
    return post(
      status(id, word, {
        ...options,
        recipientId: person(message),
        more: { recipient_user_id: `US.${message}` },
        errorCode: word === "failed" ? errorCode : undefined,
      }),
    );
  };
  // Two that differ in nothing else are one fact to the log, which keeps the first.
  const stories = fc
    .uniqueArray(anyStatus, {
      minLength: 6,
      maxLength: 14,
      selector: ({ message, word, timestamp, isByUserId }) => `${message} ${word} ${timestamp} ${isByUserId}`,
    })
    .chain((statuses) =>
      fc.tuple(
        fc.constant(statuses),
        fc.shuffledSubarray([...statuses, ...statuses.slice(0, 3)], { minLength: statuses.length + 3 }),
        fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 3, maxLength: 8 }),
      ),
    );
  const everything = ({ report }) =>
    Promise.all(
      ["day", "category", "country", "error_code", "campaign"].map((by) => report(`group_by=${by}`)),
    );

  await fc.assert(
    fc.asyncProperty(stories, async ([statuses, shuffled, sizes]) => {
      const [orderly, jumbled] = [await openShop(), await openShop()];
      await orderly.receive(...statuses.map(bodyOf));
      for (const [index, each] of shuffled.entries()) {
        if (index === 4) harness.clock.advance(DAY);
        await jumbled.post(bodyOf(each));
      }
      for (const size of sizes) await followLog(harness.services, inboxFollower, jumbled.id, size);
      await jumbled.follow();
      expect(await everything(jumbled)).toEqual(await everything(orderly));

      const reaching = (...words: string[]) =>
        new Set(statuses.filter(({ word }) => words.includes(word)).map(({ message }) => message)).size;
      const expected = {
        sent: reaching("sent", "delivered", "read", "played"),
        delivered: reaching("delivered", "read", "played"),
        read: reaching("read", "played"),
        failed: reaching("failed"),
      };
      expect((await jumbled.report()).total).toMatchObject(expected);

      await jumbled.follow();
      harness.clock.advance(DAY + HOUR);
      await raiseDue(harness.services);
      const days = await jumbled.raised("usage.daily");
      for (const [column, count] of Object.entries(expected))
        expect(
          days.reduce((sum, { data }) => sum + data.messages[column], 0),
          column,
        ).toBe(count);
    }),
    { seed: 16, numRuns: 8 },
  );
}, 60_000);

test("a message to a group counts once, however many members read it", async () => {
  const { receive, rows } = await openShop();
  const readBy = (member: string) =>
    status("A", "read", {
      recipientId: "GROUP",
      more: { recipient_type: "group", recipient_participant_id: member },
    });
  await receive(post(readBy("12025550142"), readBy("447700900123")));
  expect(await rows("group_by=country")).toEqual({ unknown: [1, 1, 1, 0, 0] });
});

test("a sample is not counted", async () => {
  const { api, source, follow, events, report } = await openShop();
  await api("POST", `/v1/sources/${source.id}/samples`, { event_type: "message.status" });
  await follow();
  expect(await events()).toMatchObject([{ type: "message.status" }]);
  expect((await report()).data).toEqual([]);
});

test("a rebuild changes nothing, and a later status still finds its message", async () => {
  const { api, receive, follow, total } = await openShop();
  const [byNumber, byUserId] = ["12025550142", "US.1"].map((id) => wamidOn(id, "KEY", { isOwn: true }));
  await receive(
    post(
      status("A", "sent", { pricing: MARKETING }),
      status(byNumber!, "sent", { more: { recipient_user_id: "US.1" } }),
    ),
  );
  for (const word of ["delivered", "read"]) {
    const before = await total();
    await api("POST", "/v1/inbox/rebuild");
    await follow();
    expect(await total()).toEqual(before);
    await receive(
      post(
        status("A", word),
        status(byUserId!, word, { more: { recipient_id: undefined, recipient_user_id: "US.1" } }),
      ),
    );
  }
  expect(await total()).toEqual([2, 2, 2, 0, 1]);
});

test("history is counted in by a task, beside new statuses of the same messages", async () => {
  const { id: workspaceId, api, receive, follow, report, rows } = await openShop();
  const { db, clock } = harness.services;
  const spring = { campaign: "spring", pricing: MARKETING };
  // More than one step holds, with a message's statuses on both sides.
  const between = (part: number) =>
    post(...Array.from({ length: 700 }, (_, n) => status(`${part}.${n}`, "sent")));
  await receive(post(status("A", "sent", spring), status("B", "sent", spring)), ...[1, 2, 3].map(between));
  await receive(post(status("A", "delivered")));
  await follow();
  const total = (await api("GET", "/v1/inbox")).body.applied_seq;
  // As the migration leaves a workspace.
  await db.usageBucket.deleteMany({ where: { workspaceId } });
  await db.message.updateMany({ where: { workspaceId }, data: { usageBucket: null } });
  const taskId = await startTask(db, {
    workspaceId,
    kind: "count_usage",
    subjectId: workspaceId,
    total,
    now: clock.now(),
  });

  await receive(post(status("B", "delivered")));
  expect(await report()).toMatchObject({ is_counting_history: true, total: { sent: 1 } });
  await finishTasks(harness.services);
  await receive(post(status("A", "read"), status("B", "read")));
  expect(await rows("group_by=campaign")).toEqual({ spring: [2, 2, 2, 0, 2], null: [2100, 0, 0, 0, 0] });
  expect((await report()).is_counting_history).toBe(false);
  expect((await api("GET", `/v1/tasks/${taskId}`)).body).toMatchObject({ status: "completed", done: total });
});

test("a day takes a bounded number of campaigns, and the rest are counted together", async () => {
  const { receive, report, rows } = await openShop();
  const own = (n: number, word = "sent") => status(`M${n}`, word, { campaign: `order-${n}` });
  await receive(post(...Array.from({ length: MAX_CAMPAIGNS_A_DAY }, (_, n) => own(n))));
  await receive(post(own(5000), own(5001), status("N", "sent", { campaign: "order-7" })));
  await receive(post(own(5000, "read"), status("O", "sent", { campaign: "next day", timestamp: MIDNIGHT })));
  expect((await report("group_by=campaign")).data).toHaveLength(MAX_CAMPAIGNS_A_DAY + 2);
  expect(await rows("group_by=campaign&campaign=(other),order-7,next day")).toEqual({
    "(other)": [2, 1, 1, 0, 0],
    "order-7": [2, 0, 0, 0, 0],
    "next day": [1, 0, 0, 0, 0],
  });
});

test("CSV has the same rows, and a campaign's name stays text", async () => {
  const { api, receive, total } = await openShop();
  const names = ['=SUM(1,2) "x"', "sale, EU", "sale"];
  await receive(
    post(...names.map((campaign) => status(campaign, "read", { campaign })), status("A", "sent")),
  );
  const { text, headers } = await api("GET", "/v1/reports/messages?group_by=campaign&format=CSV");
  expect(headers.get("content-type")).toBe("text/csv");
  expect(headers.get("content-disposition")).toMatch(/postern-messages-by-campaign-.*\.csv/);
  expect(text.split("\r\n")).toEqual([
    "key,sent,delivered,read,failed,billable",
    `"'=SUM(1,2) ""x""",1,1,1,0,0`,
    "sale,1,1,1,0,0",
    '"sale, EU",1,1,1,0,0',
    ",1,0,0,0,0",
    "",
  ]);
  expect(await total("campaign=sale, EU")).toEqual([1, 1, 1, 0, 0]);
});

test("a parent can add its clients' figures, and a client sees only its own", async () => {
  const [parent, client, sibling, stranger] = [
    await openShop(),
    await openShop(),
    await openShop(),
    await openShop(),
  ];
  await parent.receive(post(status("A", "sent")));
  await client.receive(post(status("A", "read")));
  await sibling.receive(post(status("A", "failed")));
  await stranger.receive(post(status("A", "delivered")));
  await harness.services.db.workspace.updateMany({
    where: { id: { in: [client.id, sibling.id] } },
    data: { parentId: parent.id, name: "A client" },
  });

  expect(await parent.report()).toMatchObject({ total: { sent: 1, read: 0 }, client_count: 2 });
  expect(await parent.total("include_clients=true")).toEqual([2, 1, 1, 1, 0]);
  expect(await parent.rows("group_by=workspace")).toEqual({
    [parent.id]: [1, 0, 0, 0, 0],
    [client.id]: [1, 1, 1, 0, 0],
    [sibling.id]: [0, 0, 0, 1, 0],
  });
  expect(await client.report("group_by=workspace&include_clients=true")).toMatchObject({
    data: [{ key: client.id, name: "A client" }],
    client_count: 0,
  });
});

test("the figures outlive an erasure, and keep nothing of the person", async () => {
  const { api, receive, contacts, report, rows } = await openShop();
  const person = { recipientId: "4915112345678", more: { recipient_user_id: "DE.4242424242" } };
  const names = ["crm:4915112345678", "crm:0151 1234-5678", "crm:DE.4242424242", "crm:erased@example.com"];
  await receive(
    post(
      ...[...names, "sale-20270115"].map((campaign, n) => status(`M${n}`, "read", { ...person, campaign })),
    ),
  );
  expect(await rows("group_by=campaign")).toEqual({
    "crm:*": [4, 4, 4, 0, 0],
    "sale-20270115": [1, 1, 1, 0, 0],
  });

  const before = await report("group_by=country");
  expect((await api("DELETE", `/v1/contacts/${(await contacts())[0].id}`)).status).toBe(200);
  await finishTasks(harness.services);
  await receive(post(status("M0", "delivered", person)));
  expect(await report("group_by=country")).toEqual(before);
  for (const trace of ["4915112345678", "1234-5678", "DE.4242424242", "erased@example.com"])
    expect(await tablesHolding(harness.services, trace), trace).toEqual([]);
});

test("the figures outlive retention, and a status that comes after it joins its message", async () => {
  const own = await startHarness();
  onTestFinished(own.stop);
  const inbox = await openInbox(own);
  const { rows } = reportsOf(inbox);
  await inbox.receive(post(status("A", "sent", { campaign: "spring", pricing: MARKETING })));
  own.clock.advance(91 * DAY);
  await purge(own.services);
  expect(await inbox.messages()).toEqual([]);

  await inbox.receive(post(status("A", "delivered", { timestamp: T + 20 * 86_400 })));
  expect(await rows("campaign=spring")).toEqual({ [DATE]: [1, 1, 0, 0, 1] });

  for (const days of [91, 31]) {
    own.clock.advance(days * DAY);
    await purge(own.services);
  }
  expect(await own.services.db.usageMark.count()).toBe(0);
  expect(await rows("")).toEqual({ [DATE]: [1, 1, 0, 0, 1] });
});
