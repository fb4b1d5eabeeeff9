import { after, DAY, MINUTE, SECOND } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import type { Mail, Prisma } from "@/lib/base/db/generated/client";
import { newId } from "@/lib/base/ids";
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
      dueAt: now,
      createdAt: now,
    },
  });
  return id;
}

const GIVE_UP_AFTER_MS = 7 * DAY;
const LONGEST_WAIT_MS = MINUTE;
const LEASE_SECONDS = 20;
const RENEW_EVERY_MS = 5 * SECOND;

async function lease({ db, clock }: Services, onlyId: string | null): Promise<Mail | undefined> {
  const [leased] = await db.$queryRaw<{ id: string }[]>`
    UPDATE mail SET leased_until = now() + make_interval(secs => ${LEASE_SECONDS})
    WHERE id = (
      SELECT id FROM mail
      WHERE state = 'waiting' AND due_at <= ${clock.now()} AND (leased_until IS NULL OR leased_until < now())
        AND id = coalesce(${onlyId}, id)
      ORDER BY due_at, id LIMIT 1 FOR UPDATE SKIP LOCKED
    )
    RETURNING id`;
  return leased && db.mail.findUniqueOrThrow({ where: leased });
}

async function renewLease({ db, log }: Services, id: string): Promise<void> {
  await db.$executeRaw`
    UPDATE mail SET leased_until = now() + make_interval(secs => ${LEASE_SECONDS})
    WHERE id = ${id} AND leased_until IS NOT NULL`.catch((err: unknown) =>
    log.warn({ err, mail_id: id }, "A mail's lease could not be renewed"),
  );
}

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
  const tried = {
    remaining,
    refusals,
    lastError,
    attemptCount: mail.attemptCount + 1,
    leasedUntil: null,
  };
  if (remaining.length > 0 && now < after(mail.createdAt, GIVE_UP_AFTER_MS)) {
    return { ...tried, dueAt: after(now, Math.min(SECOND * 2 ** mail.attemptCount, LONGEST_WAIT_MS)) };
  }
  const state = hasReachedNobody({ ...mail, ...tried }) ? "failed" : config.smtpUrl ? "sent" : "saved";
  return { ...tried, state, sealedContent: null, finishedAt: now };
}

/** Tries the mail that has been due longest, or the one named, and says whether it left the outbox. */
export async function sendNextMail(services: Services, onlyId: string | null = null): Promise<boolean> {
  const mail = await lease(services, onlyId);
  if (!mail) return false;
  const renewal = setInterval(() => void renewLease(services, mail.id), RENEW_EVERY_MS);
  const handover = await handOver(services, mail).finally(() => clearInterval(renewal));
  await services.db.mail.update({ where: { id: mail.id }, data: nextStep(services, mail, handover) });
  if (handover.error) services.log.warn({ mail_id: mail.id }, "A mail did not reach every recipient");
  return handover.remaining.length === 0;
}

/** Stops at the first failure, so that a mail server that is down is not asked once for every mail. */
export async function sendDueMail(services: Services): Promise<void> {
  while (await sendNextMail(services));
}
