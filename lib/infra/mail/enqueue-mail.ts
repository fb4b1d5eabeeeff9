import { newId } from "@/lib/core/ids";
import type { Transaction } from "../db/database";
import type { Services } from "../services";
import { type MailContent, renderMail } from "./layout";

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
