import type { Transaction } from "@/lib/base/db/database";
import { newId } from "@/lib/base/ids";
import type { Services } from "@/lib/base/process/services";
import { renderMail, type MailContent } from "./layout";

/** Puts a mail in the outbox and gives its id. It is sent if, and only if, the transaction commits. */
export async function enqueueMail(
  transaction: Transaction,
  { clock, vault }: Pick<Services, "clock" | "vault">,
  { to, ...content }: MailContent & { to: string[] },
): Promise<string> {
  const now = clock.now();
  const id = newId("eml", now);
  await transaction.mail.create({
    data: {
      id,
      recipients: to,
      remaining: to,
      sealedContent: vault.seal(JSON.stringify(renderMail(content))),
      dueAt: now,
      createdAt: now,
    },
  });
  return id;
}
