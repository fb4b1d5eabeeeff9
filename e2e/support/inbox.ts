import { expect } from "vitest";
import { inboxFollower } from "@/lib/inbox/projection/follower";
import { followLogs } from "@/lib/log/follow/follow-logs";
import type { Harness } from "./harness";
import { contactItem, CUSTOMER_WA_ID, messagesBody, uniqueWamid } from "./meta-bodies";
import { openPipeline } from "./pipeline";

/** A POST with one message of any type, such as `{ type: "reaction", reaction: {…} }`. */
export function messageOf(members: object, { from = CUSTOMER_WA_ID, timestamp = 1_800_000_000 } = {}) {
  return messagesBody({
    contacts: [contactItem({ from })],
    messages: [{ from, id: uniqueWamid(), timestamp: String(timestamp), ...members }],
  });
}

export const editOf = (wamid: string, body: string) => ({
  type: "edit",
  edit: { original_message_id: wamid, message: { type: "text", text: { body } } },
});
export const revokeOf = (wamid: string) => ({ type: "revoke", revoke: { original_message_id: wamid } });
export const reactionTo = (wamid: string, emoji?: string) => ({
  type: "reaction",
  reaction: { message_id: wamid, emoji },
});

/** A pipeline whose inbox follows the log only when the test says so. */
export async function openInbox(harness: Harness) {
  const pipeline = await openPipeline(harness);
  const follow = () => followLogs(harness.services, inboxFollower);
  const list = async (path: string) => {
    const { status, body, text } = await pipeline.api("GET", path);
    expect(status, text).toBe(200);
    return body.data as any[];
  };
  return {
    ...pipeline,
    follow,
    /** Posts the bodies, and applies them as one batch. */
    async receive(...bodies: string[]) {
      for (const body of bodies) expect(await pipeline.post(body)).toBe(200);
      await follow();
    },
    contacts: (query = "") => list(`/v1/contacts?${query}`),
    conversations: (query = "") => list(`/v1/conversations?${query}`),
    messages: (query = "") => list(`/v1/messages?${query}`),
    /** Oldest first. */
    raised: (types = "contact.*,conversation.*,usage.*") =>
      list(`/v1/events?since=0&limit=200&type=${types}`),
  };
}

export type Inbox = Awaited<ReturnType<typeof openInbox>>;
