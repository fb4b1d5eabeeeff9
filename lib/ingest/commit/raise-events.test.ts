import { afterAll, beforeAll, expect, it } from "vitest";
import { startHarness, type Harness } from "@/e2e/support/harness";
import { raisedFact } from "@/lib/log/events/raised-fact";
import { EVENT_TYPES } from "@/lib/whatsapp/catalogue";
import { raiseEvents } from "./commit";

let harness: Harness;
beforeAll(async () => void (harness = await startHarness()));
afterAll(() => harness.stop());

it("keys each raised event by its own id, in either kind of transaction", async () => {
  const { services } = harness;
  const { id, api } = await harness.addWorkspace();
  const fact = raisedFact("usage.daily", { note: "é\0" }, { phoneNumberId: "1" });
  await services.hotSql.transaction((sql) => raiseEvents(services, sql, id, [fact, fact]));
  await services.db.$transaction((transaction) =>
    raiseEvents(services, transaction, id, [raisedFact("message.outbound", {})]),
  );

  const [first, second, third] = (await api("GET", "/v1/events?since=0")).body.data;
  expect(first).toMatchObject({ dedupe_key: `usage.daily:${first.id}`, data: { note: "é\0" }, raw: null });
  expect(second).toMatchObject({ seq: 2, dedupe_key: `usage.daily:${second.id}`, phone_number_id: "1" });
  expect(third).toMatchObject({ seq: 3, dedupe_key: `out:${third.id}` });
  expect(third.created_at >= second.created_at).toBe(true);
});

it("has an example of every raised type in the catalogue", async () => {
  const { data } = (await (await harness.addWorkspace()).api("GET", "/v1/event-types")).body;
  for (const { name } of EVENT_TYPES.filter(({ isRaised }) => isRaised)) {
    expect(data.find((type: any) => type.name === name).example).toMatchObject({ type: name, raw: null });
  }
});
