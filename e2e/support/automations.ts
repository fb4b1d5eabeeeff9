import { expect } from "vitest";
import { TEMPLATES } from "@/cli/demo/templates";
import { performNext } from "@/lib/base/outbox/outbox";
import { automationsFollower } from "@/lib/inbox/automations/follower";
import { automationRuns } from "@/lib/inbox/automations/perform-run";
import { inboxFollower } from "@/lib/inbox/projection/follower";
import { followLogs } from "@/lib/log/follow/follow-logs";
import { openAccount } from "./connected";
import type { Harness } from "./harness";
import { CUSTOMER_WA_ID, PHONE_NUMBER_ID, WABA_ID } from "./meta-bodies";
import { said, type Who } from "./people-bodies";

export const ADA = { waId: CUSTOMER_WA_ID, name: "Ada" };
export const SEND_CALL = `POST /${PHONE_NUMBER_ID}/messages`;

export const replyWith = (body: string) => ({ type: "reply", message: { type: "text", text: { body } } });
export const TEMPLATE_REPLY = {
  type: "reply",
  message: { type: "template", template: { name: "opening_hours", language: { code: "en_US" } } },
};

/** A number at the stand-in for Meta, whose automations decide and act only when the test says so. */
export async function openShop(harness: Harness) {
  const { graph, services, clock } = harness;
  const shop = await openAccount(harness);
  const account = graph.addAccount({ id: WABA_ID, templates: TEMPLATES });
  const number = await shop.addNumber({ id: PHONE_NUMBER_ID, account });
  const sentBefore = graph.sent.length;
  const secondsAgo = (seconds: number) => Math.floor(clock.now().getTime() / 1000) - seconds;

  async function decide() {
    while ((await followLogs(services, inboxFollower)) > 0);
    await followLogs(services, automationsFollower);
  }

  /** Until nothing is left to do, so a loop would never return. */
  async function settle() {
    for (let hasActed = true; hasActed;) {
      await decide();
      for (hasActed = false; await performNext(services, automationRuns);) hasActed = true;
    }
  }

  async function deliver(...bodies: string[]) {
    for (const body of bodies) expect((await graph.deliver(shop.app, body))?.status).toBe(200);
  }

  /** Oldest first. */
  async function runs(query = "") {
    return (await shop.api("GET", `/v1/automation-runs?limit=200&${query}`)).body.data.reverse();
  }

  return {
    ...shop,
    number,
    decide,
    settle,
    deliver,
    runs,
    secondsAgo,
    /** A POST with a message that was written just now. */
    message: (members: object = {}, who: Who = ADA) => said(who, { timestamp: secondsAgo(0), ...members }),
    async receive(...bodies: string[]) {
      await deliver(...bodies);
      await settle();
    },
    /** It replies to every message, unless `fields` say otherwise. */
    async addAutomation(fields: object = {}) {
      const { status, body, text } = await shop.api("POST", "/v1/automations", {
        name: "Greeting",
        event_types: ["message.inbound"],
        cooldown_minutes: 0,
        actions: [replyWith("Hello")],
        ...fields,
      });
      expect(status, text).toBe(201);
      return { ...body, path: `/v1/automations/${body.id}` };
    },
    sent: () => graph.sent.slice(sentBefore),
    /** Each run's reason for being skipped, or else its status. */
    outcomes: async (query = "") => (await runs(query)).map(({ reason, status }) => reason ?? status),
    eventsOf: async (type: string) =>
      (await shop.api("GET", `/v1/events?since=0&limit=200&type=${type}`)).body.data,
  };
}
