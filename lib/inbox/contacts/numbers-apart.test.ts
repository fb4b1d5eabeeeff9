import { expect, it } from "vitest";
import { openInbox } from "@/e2e/support/inbox";
import { PHONE_NUMBER_ID } from "@/e2e/support/meta-bodies";
import { addressBookEntry, said, T } from "@/e2e/support/people-bodies";
import { sharedHarness } from "@/e2e/support/pipeline";

const harness = sharedHarness({ queue: "PostgreSQL" });
const OTHER_NUMBER = "300000000000009";

it("tells each number's endpoints of a contact, and never the name from another number's address book", async () => {
  const inbox = await openInbox(harness);
  const addFor = (number: string, format: string) =>
    inbox.addEndpoint({ format, phone_number_ids: [number], event_types: ["contact.*", "conversation.*"] });
  const own = await addFor(PHONE_NUMBER_ID, "whabuzz");
  const others = [];
  for (const format of ["whabuzz", "standard", "cosend"]) others.push(await addFor(OTHER_NUMBER, format));
  const person = { waId: "15550200021", name: "Kim" };
  await inbox.receive(addressBookEntry(person.waId, "Owes us money"), said(person, {}, OTHER_NUMBER));
  await inbox.receive(said({ ...person, name: "Kim Lee" }, { timestamp: T + 1 }));
  await inbox.follow();
  await inbox.waitForDeliveries("status=succeeded", 4 + 3 * 3);

  const typesAt = ({ receiver }: typeof own) =>
    receiver.arrivals.map(({ text }) => JSON.parse(text).type).sort();
  expect(typesAt(own)).toEqual([
    "contact.created",
    "contact.updated",
    "contact.updated",
    "conversation.created",
  ]);
  for (const { text } of own.receiver.arrivals) expect(text).toContain("Owes us money");
  for (const other of others) {
    expect(typesAt(other)).toEqual(["contact.created", "contact.updated", "conversation.created"]);
    for (const { text } of other.receiver.arrivals) expect(text).not.toContain("Owes");
  }

  await inbox.receive(addressBookEntry(person.waId, "Supplier", OTHER_NUMBER));
  expect((await inbox.raised("contact.updated")).slice(3)).toMatchObject([
    { phone_number_id: OTHER_NUMBER, data: { previous_attributes: { address_book_name: null } } },
  ]);
  expect((await inbox.conversations()).map(({ contact }) => contact.address_book_name)).toEqual([
    "Owes us money",
    "Supplier",
  ]);
});
