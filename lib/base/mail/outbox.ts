import { after, DAY } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import type { Mail, Prisma } from "@/lib/base/db/generated/client";
import { newId } from "@/lib/base/ids";
import { addEffects, backOff, type EffectKind } from "@/lib/base/outbox/outbox";
import type { Services } from "@/lib/base/process/services";
import { handOver, type Handover } from "./hand-over";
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
      createdAt: now,
    },
  });
  await addEffects(transaction, mailEffect.name, [{ workspaceId: null, subjectId: id, dueAt: now }]);
  return id;
}

const GIVE_UP_AFTER_MS = 7 * DAY;

export function refusalsOf(mail: Pick<Mail, "refusals">): Handover["refusals"] {
  return mail.refusals as Handover["refusals"];
}

export function hasReachedNobody(mail: Pick<Mail, "recipients" | "remaining" | "refusals">): boolean {
  return new Set([...mail.remaining, ...Object.keys(refusalsOf(mail))]).size === mail.recipients.length;
}

function nextStep({ clock, config }: Services, mail: Mail, handover: Handover): Prisma.MailUpdateInput {
  const now = clock.now();
  const { remaining } = handover;
  const standing = Object.entries(refusalsOf(mail)).filter(
    ([address]) => !mail.remaining.includes(address) || remaining.includes(address),
  );
  const refusals = { ...Object.fromEntries(standing), ...handover.refusals };
  // A refusal for good stays on record when a later try reaches the others.
  const lastError = handover.error ?? (standing.map((refusal) => refusal.join(": ")).join("; ") || null);
  const tried = { remaining, refusals, lastError, attemptCount: mail.attemptCount + 1 };
  if (remaining.length > 0 && now < after(mail.createdAt, GIVE_UP_AFTER_MS)) return tried;
  const state = hasReachedNobody({ ...mail, ...tried }) ? "failed" : config.smtpUrl ? "sent" : "saved";
  return { ...tried, state, sealedContent: null, finishedAt: now };
}

export const mailEffect: EffectKind = {
  name: "mail",
  atOnce: 1,
  async perform(services, effect) {
    const { db, clock, log } = services;
    const where = { id: effect.subjectId };
    const mail = await db.mail.findUnique({ where });
    if (mail?.state !== "waiting") return undefined;
    const handover = await handOver(services, mail);
    const { state } = await db.mail.update({ where, data: nextStep(services, mail, handover) });
    if (handover.error) log.warn({ mail_id: mail.id }, "A mail did not reach every recipient");
    return state === "waiting" ? { retryAt: backOff(clock.now(), effect) } : undefined;
  },
};
