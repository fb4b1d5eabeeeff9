import { describe, expect, it } from "vitest";
import { openInbox, type Inbox } from "@/e2e/support/inbox";
import { statusUpdate } from "@/e2e/support/meta-bodies";
import {
  addressBookEntry,
  announced,
  echoTo,
  inEveryOrder,
  MONTHS_LATER,
  said,
  statusFor,
  T,
} from "@/e2e/support/people-bodies";
import { sharedHarness } from "@/e2e/support/pipeline";

const harness = sharedHarness();

const mover = { waId: "15550200001", userId: "US.M1", name: "Mover" };
const heir = { waId: mover.waId, userId: "US.H1", name: "Heir" };
const NEW_NUMBER = "15550200002";
const move = announced(
  { type: "user_changed_number", wa_id: NEW_NUMBER, user_id: "US.M2", previous_user_id: mover.userId },
  { from: mover.waId },
);

/** Each conversation's contact and words, by name. */
async function threads(inbox: Inbox) {
  const found = [];
  for (const { id, contact } of await inbox.conversations()) {
    const texts = (await inbox.messages(`conversation_id=${id}`)).flatMap(({ text }) => text ?? []);
    found.push([contact.name, contact.wa_id, contact.user_id, ...texts]);
  }
  return found.sort();
}

async function rebuild(inbox: Inbox) {
  await inbox.api("POST", "/v1/inbox/rebuild");
  await inbox.follow();
}

async function expectRebuildToChangeNothing(inbox: Inbox) {
  const read = () => Promise.all([inbox.contacts(), inbox.conversations(), inbox.messages()]);
  const before = await read();
  await rebuild(inbox);
  expect(await read()).toEqual(before);
}

describe("a number that is given to a stranger", () => {
  const story = [said(mover), move, said(heir, { timestamp: MONTHS_LATER })];
  const apart = [
    ["Heir", mover.waId, "US.H1", "From Heir"],
    ["Mover", NEW_NUMBER, "US.M2", "From Mover"],
  ];

  it("makes two contacts, in any order of arrival", async () => {
    for (const bodies of inEveryOrder(story)) {
      const inbox = await openInbox(harness);
      for (const body of bodies) await inbox.receive(body);
      expect(await threads(inbox)).toEqual(apart);
      await expectRebuildToChangeNothing(inbox);
    }
  });

  it("leaves a late message with its sender, who keeps their new ids", async () => {
    const inbox = await openInbox(harness);
    await inbox.receive(...story, said(mover, { timestamp: MONTHS_LATER + 1 }));
    await inbox.receive(
      echoTo({ waId: mover.waId }, { timestamp: MONTHS_LATER + 2, text: { body: "Welcome" } }),
    );
    expect(await threads(inbox)).toEqual([
      ["Heir", mover.waId, "US.H1", "Welcome", "From Heir"],
      ["Mover", NEW_NUMBER, "US.M2", "From Mover", "From Mover"],
    ]);
  });

  it("is taken from its first owner when no change was announced, until one links the two", async () => {
    const inbox = await openInbox(harness);
    await inbox.receive(said(mover), said(heir, { timestamp: MONTHS_LATER }));
    expect(await threads(inbox)).toEqual([apart[0], ["Mover", null, "US.M1", "From Mover"]]);
    expect(await inbox.raised("contact.updated")).toMatchObject([
      { user_id: "US.M1", data: { previous_attributes: { wa_id: mover.waId } } },
    ]);
    await expectRebuildToChangeNothing(inbox);
    await inbox.receive(announced({ type: "user_changed_user_id", user_id: "US.H1" }, { from: mover.waId }));
    expect(await inbox.contacts()).toMatchObject([{ wa_id: mover.waId, user_id: "US.H1" }]);
  });

  it("makes two contacts of people who have no user id", async () => {
    const inbox = await openInbox(harness);
    await inbox.receive(
      said({ waId: NEW_NUMBER, name: "Former" }, { timestamp: T - 80 * 86_400 }),
      said({ ...mover, userId: undefined }),
      announced({ type: "user_changed_number", wa_id: NEW_NUMBER }, { from: mover.waId }),
      said({ ...heir, userId: undefined }, { timestamp: MONTHS_LATER }),
    );
    expect(await threads(inbox)).toEqual([
      ["Former", null, null, "From Former"],
      ["Heir", mover.waId, null, "From Heir"],
      ["Mover", NEW_NUMBER, null, "From Mover"],
    ]);
    await expectRebuildToChangeNothing(inbox);
  });

  it("is mended by a rebuild where release 0.1.0 stored one contact, which the first owner keeps", async () => {
    const inbox = await openInbox(harness);
    const { db } = harness.services;
    await inbox.receive(said(mover), move);
    const [[contact], [conversation]] = [await inbox.contacts(), await inbox.conversations()];
    await inbox.post(story[2]!);
    await inbox.post(said(heir, { timestamp: MONTHS_LATER }, "300000000000009"));
    const { last_seq: seq } = (await inbox.api("GET", "/v1/inbox")).body;
    const claim = (kind: string, value: string) => ({ kind, value, at: MONTHS_LATER * 1000, seq });
    const claims = [
      ...[mover.waId, NEW_NUMBER].map((number) => claim("wa_id", number)),
      ...["US.M1", "US.M2", "US.H1"].map((id) => claim("user_id", id)),
      claim("name", "Heir"),
      claim("username", "heir"),
    ];
    await db.contact.update({ where: { id: contact.id }, data: { claims: JSON.stringify(claims) } });
    await db.contactKey.create({
      data: { workspaceId: inbox.id, key: "user_id:US.H1", contactId: contact.id },
    });
    await db.conversation.update({
      where: { id: conversation.id },
      data: { isResolved: true, resolvedSeq: seq },
    });
    await db.cursor.updateMany({ where: { workspaceId: inbox.id }, data: { seq } });

    await inbox.api("POST", "/v1/inbox/rebuild");
    const refused = await inbox.api("DELETE", `/v1/contacts/${contact.id}`);
    expect([refused.status, refused.body.error.details.reason]).toEqual([409, "inbox_rebuilding"]);
    await inbox.follow();
    expect(await threads(inbox)).toEqual([apart[0], ...apart]);
    expect(await inbox.contacts("q=mover")).toEqual([contact]);
    expect(await inbox.contacts("q=US.H1")).toMatchObject([{ name: "Heir" }]);
    expect(await inbox.conversations("status=resolved")).toMatchObject([
      { contact: { name: "Heir" } },
      { id: conversation.id },
    ]);
    expect((await inbox.api("GET", "/v1/inbox")).body.last_seq).toBe(seq);
  });
});

it("follows a new user id whose announcement names nobody, in any order of arrival", async () => {
  const change = announced({ type: "user_changed_user_id", user_id: "CL.2", previous_user_id: "CL.1" });
  const [before, after] = [said({ userId: "CL.1" }), said({ userId: "CL.2" }, { timestamp: T + 120 })];
  for (const bodies of inEveryOrder([before, change, after])) {
    const inbox = await openInbox(harness);
    for (const body of bodies) await inbox.receive(body);
    expect(await inbox.contacts("q=CL.1")).toMatchObject([{ user_id: "CL.2" }]);
    const conversations = await inbox.conversations();
    expect(conversations).toHaveLength(1);
    expect(await inbox.messages(`conversation_id=${conversations[0].id}`)).toHaveLength(3);
    await expectRebuildToChangeNothing(inbox);
  }
});

it("takes a number from a contact card only when the card answers a request for it", async () => {
  const inbox = await openInbox(harness);
  const card = (origin: string, number: string) =>
    said({ userId: "US.7" }, { type: "contacts", contacts: [{ origin, phones: [{ wa_id: number }] }] });
  await inbox.receive(
    echoTo({ waId: "15550200011" }),
    card("other", "15550200012"),
    card("contact_request", "15550200011"),
  );
  expect(await inbox.contacts()).toMatchObject([{ wa_id: "15550200011", user_id: "US.7" }]);
  expect(await inbox.contacts("q=15550200012")).toEqual([]);
});

describe("a number with two spellings", () => {
  it.each([
    ["Brazil", "5511977550101", "551177550101", "(11) 97755-0101"],
    ["Mexico", "523355010102", "5213355010102", "+52 33 5501 0102"],
    ["Argentina", "543515010103", "5493515010103", "+54 351 501-0103"],
  ])("in %s is one contact, who shows Meta's and is found by both", async (_, written, metas, typed) => {
    for (const bodies of inEveryOrder([
      addressBookEntry(written, "Shop"),
      statusFor({ waId: metas }, "wamid.A"),
    ])) {
      const inbox = await openInbox(harness);
      await inbox.receive(...bodies);
      for (const query of ["", `q=${encodeURIComponent(typed)}`, `q=${metas}`])
        expect(await inbox.contacts(query)).toMatchObject([{ wa_id: metas, address_book_name: "Shop" }]);
    }
  });

  it("is not a landline's, nor that of someone with another user id", async () => {
    const inbox = await openInbox(harness);
    const people = [
      { waId: "551133550104" },
      { waId: "5511933550104" },
      { waId: "551177550105", userId: "BR.1" },
      { waId: "5511977550105", userId: "BR.2" },
    ];
    await inbox.receive(
      ...people.map((person) => said(person)),
      ...people.map(({ waId }) => echoTo({ waId })),
    );
    expect((await inbox.contacts()).map(({ wa_id }) => wa_id).sort()).toEqual(
      people.map(({ waId }) => waId).sort(),
    );
    for (const { id } of await inbox.conversations())
      expect(await inbox.messages(`conversation_id=${id}`)).toHaveLength(2);
  });

  it("is advised in the other when it is not on a test number's list", async () => {
    const inbox = await openInbox(harness);
    await inbox.receive(statusUpdate({ recipientId: "5213355010102", errorCode: 131030 }));
    expect((await inbox.messages())[0].errors[0].fix).toContain("+523355010102");
  });
});

it("finds names typed in plain letters, and by what follows an apostrophe", async () => {
  const inbox = await openInbox(harness);
  const names = {
    soren: "Søren",
    lukasz: "Łukasz",
    weiss: "Weiß",
    yildiz: "Yıldız",
    brien: "O’Brien",
    иван: "Иван",
  };
  await inbox.receive(
    ...Object.values(names).map((name, index) => said({ waId: `1555020010${index}`, name })),
  );
  for (const [plain, name] of Object.entries(names))
    for (const typed of [plain, name, name.toUpperCase()])
      expect(await inbox.conversations(`q=${encodeURIComponent(typed)}`), typed).toMatchObject([
        { contact: { name } },
      ]);
});
