import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { PosternError } from "@/lib/base/errors";
import { findPerson } from "@/lib/data/erasure/find-person";
import { findTraces } from "@/lib/data/erasure/find-traces";
import { PLACES } from "@/lib/data/erasure/places";
import { findContact } from "@/lib/inbox/contacts/read-contacts";
import { inboxOf } from "@/lib/inbox/lock-inbox";
import { showContact } from "@/lib/inbox/state";
import { followerStatus } from "@/lib/log/follow/cursor";

/**
 * One JSON document with all that is held of a person. They are found as an erasure finds them, and each place
 * that can erase gives its lists. It takes no lock, and is made no faster than it is read.
 */
export async function* exportContact(context: Context, id: string): AsyncGenerator<Uint8Array> {
  const { db, workspaceId } = context;
  const { appliedSeq, isRebuilding } = await followerStatus(db, inboxOf(workspaceId));
  const contact = await findContact(db, workspaceId, id);
  if (isRebuilding) {
    throw new PosternError(
      "conflict",
      "The inbox is being rebuilt, so the export would lack messages. Ask again once the rebuild is over.",
      { reason: "inbox_rebuilding" },
    );
  }
  const person = await findPerson(db, workspaceId, contact, { seq: appliedSeq, furthest: appliedSeq });
  const exporting = { person, ...(await findTraces({ db, workspaceId, person, afterSeq: 0 })) };
  await recordAudit(db, context, { action: "contact.exported", targetId: contact.id });

  yield Buffer.from(`{"contact":${JSON.stringify(showContact(contact))}`);
  for (const { exports } of PLACES) {
    for (const [name, list] of typeof exports === "string" ? [] : Object.entries(exports)) {
      yield Buffer.from(`,\n"${name}":[`);
      let separator = "\n";
      for await (const items of list(context, exporting)) {
        if (items.length === 0) continue;
        yield Buffer.from(separator + items.join(",\n"));
        separator = ",\n";
      }
      yield Buffer.from("]");
    }
  }
  yield Buffer.from("}\n");
}
