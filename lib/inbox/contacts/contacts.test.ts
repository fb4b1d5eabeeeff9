import { expect, it } from "vitest";
import { messageOf, openInbox } from "@/e2e/support/inbox";
import {
  changeBody,
  messagesBody,
  numberValue,
  statusUpdate,
  textMessage,
  uniqueWamid,
} from "@/e2e/support/meta-bodies";
import { sharedHarness } from "@/e2e/support/pipeline";

const harness = sharedHarness();
const T = 1_800_000_000;

function from(ids: { wa_id?: string; user_id?: string }) {
  const message = {
    id: uniqueWamid(),
    from: ids.wa_id,
    from_user_id: ids.user_id,
    timestamp: T,
    type: "text",
  };
  return messagesBody({ contacts: [ids], messages: [message] });
}

it("raises an event for a new contact and a new name, and none for an ordinary message", async () => {
  const inbox = await openInbox(harness);
  await inbox.receive(textMessage({ name: "Ada" }), textMessage({ name: "Ada L", timestamp: T + 1 }));
  await inbox.receive(
    textMessage({ name: "Ada L", timestamp: T + 2 }),
    textMessage({ name: "Old", timestamp: T - 1 }),
    statusUpdate(),
  );
  const raised = await inbox.raised();
  expect(raised).toMatchObject([
    { type: "contact.created", wa_id: "12025550142", raw: null, data: { contact: { name: "Ada" } } },
    { type: "conversation.created", data: { conversation: { status: "open" } } },
    { type: "contact.updated" },
  ]);
  expect(raised[2].data).toEqual({
    contact: (await inbox.contacts())[0],
    previous_attributes: { name: "Ada" },
  });
});

it.each(["in one batch", "one by one"])(
  "merges two contacts when it learns that they are one, %s",
  async (pace) => {
    const inbox = await openInbox(harness);
    const bodies = [
      from({ wa_id: "111" }),
      from({ user_id: "US.1" }),
      from({ wa_id: "111", user_id: "US.1" }),
    ];
    for (const batch of pace === "one by one" ? bodies.map((body) => [body]) : [bodies])
      await inbox.receive(...batch);
    await inbox.receive(from({ user_id: "US.1" }));

    const created = (await inbox.raised("contact.created")).map(({ data }) => data.contact.id);
    const contacts = await inbox.contacts();
    expect(contacts).toMatchObject([{ wa_id: "111", user_id: "US.1" }]);
    expect([contacts[0].id, ...contacts[0].merged_ids].sort()).toEqual(created.sort());
    expect((await inbox.api("GET", `/v1/contacts/${contacts[0].merged_ids[0]}`)).body).toEqual(contacts[0]);
    const conversations = await inbox.conversations();
    expect(conversations).toMatchObject([{ merged_ids: [expect.any(String)] }]);
    expect(await inbox.messages(`conversation_id=${conversations[0].id}`)).toHaveLength(4);
  },
);

it("follows a person to a new number and a new user id", async () => {
  const inbox = await openInbox(harness);
  const update = { user_id: { previous: "US.1", current: "US.2" }, timestamp: T + 2 };
  await inbox.receive(
    from({ wa_id: "111", user_id: "US.1" }),
    messageOf(
      { type: "system", system: { type: "user_changed_number", wa_id: "222" } },
      { from: "111", timestamp: T + 1 },
    ),
    changeBody("user_id_update", numberValue({ user_id_update: [update] })),
  );
  await inbox.receive(statusUpdate({ recipientId: "111", timestamp: T + 9 }));
  expect(await inbox.contacts()).toMatchObject([{ wa_id: "222", user_id: "US.2" }]);
});

it("takes names from the address book, and gives them up", async () => {
  const inbox = await openInbox(harness);
  const entry = (action: string, timestamp: number) => {
    const item = { action, contact: { full_name: "Plumber", phone_number: "111" }, metadata: { timestamp } };
    return changeBody("smb_app_state_sync", numberValue({ state_sync: [item] }));
  };
  await inbox.receive(entry("add", T));
  expect(await inbox.contacts("q=plumb")).toMatchObject([{ wa_id: "111", address_book_name: "Plumber" }]);
  await inbox.receive(entry("remove", T + 1));
  expect(await inbox.contacts("q=plumb")).toEqual([]);
});

it("finds a conversation by name or number, however it is typed", async () => {
  const inbox = await openInbox(harness);
  await (await openInbox(harness)).receive(textMessage({ name: "Émile in another workspace" }));
  await inbox.receive(
    textMessage({ from: "442079460958", name: "Émile O'Neil 王小明" }),
    textMessage({ name: "Other" }),
  );
  const names = ["emile", " ÉMI ", "oneil em", "O’Neil", "小明"];
  const numbers = [
    "+44 (0)20 7946-0958",
    "020 7946 0958",
    "0044 20",
    "0958",
    "\u202a+44 20\u202c",
    "７９４６",
  ];
  const search = (typed: string) => inbox.conversations(`q=${encodeURIComponent(typed)}`);
  for (const typed of [...names, ...numbers])
    expect(await search(typed), typed).toMatchObject([{ contact: { wa_id: "442079460958" } }]);
  for (const typed of ["nobody", "emile other", "%", "':* | !x", "\\"])
    expect(await search(typed), typed).toEqual([]);
});
