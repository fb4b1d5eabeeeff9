import { mkdir, readdir, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createTransport, type SendMailOptions, type Transporter } from "nodemailer";
import type { SMTPError } from "nodemailer/lib/smtp-connection";
import { SECOND } from "@/lib/base/clock";
import type { Settings } from "@/lib/base/config/settings";
import type { Mail } from "@/lib/base/db/generated/client";
import type { Services } from "@/lib/base/process/services";
import type { RenderedMail } from "./layout";

const FILES_KEPT = 1000;

export function mailFolder({ dataDir }: Settings): string {
  return join(dataDir, "mail");
}

/** Writes `<id>.eml`, whole or not at all, and removes the oldest files beyond the limit. */
async function saveMail(settings: Settings, id: string, mail: SendMailOptions): Promise<void> {
  const folder = mailFolder(settings);
  const composer = createTransport({ streamTransport: true, buffer: true, newline: "windows" });
  const { message } = await composer.sendMail(mail);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const draft = join(folder, `${id}.part`);
  await writeFile(draft, message, { mode: 0o600 });
  await rename(draft, join(folder, `${id}.eml`));

  const saved = (await readdir(folder)).filter((name) => name.startsWith("eml_")).sort();
  for (const name of saved.slice(0, -FILES_KEPT)) await rm(join(folder, name), { force: true });
}

export interface Handover {
  /** The recipients to try again. */
  remaining: string[];
  /** The server's words, by address, for each recipient that it refused, for now or for good. */
  refusals: Record<string, string>;
  error: string | null;
}

type Refusal = SMTPError & { recipient?: string; rejectedErrors?: Refusal[] };

const PATIENCE = { connectionTimeout: 10 * SECOND, greetingTimeout: 10 * SECOND, socketTimeout: 30 * SECOND };

/** Given a URL, nodemailer reads options from nowhere else. Its own time-outs are minutes long. */
export function mailTransport(smtpUrl: string): Transporter {
  const url = new URL(smtpUrl);
  for (const [option, milliseconds] of Object.entries(PATIENCE))
    if (!url.searchParams.has(option)) url.searchParams.set(option, String(milliseconds));
  return createTransport(url.href);
}

export function senderOf({ mailFrom, publicUrl }: Settings): string {
  const { hostname } = new URL(publicUrl);
  return mailFrom ?? `Postern <postern@${/^[\d.]+$|^\[/.test(hostname) ? "localhost" : hostname}>`;
}

function compose({ config, vault }: Services, mail: Mail): SendMailOptions {
  const from = senderOf(config);
  return {
    ...(JSON.parse(vault.open(mail.sealedContent ?? "")) as RenderedMail),
    from,
    to: mail.recipients,
    envelope: { from, to: mail.remaining },
    date: mail.createdAt,
    // The same on every try, so that a mailbox can drop the copy that a crash after sending causes.
    messageId: `<${mail.id}@${new URL(config.publicUrl).hostname}>`,
    headers: { "Auto-Submitted": "auto-generated" },
  };
}

/** RFC 3463: no such mailbox or domain, a malformed or moved address, a domain that takes no mail, a disabled mailbox. */
const BAD_RECIPIENT = /^5\.(1\.([0-46]|10)|2\.1)$/;
/** From a server that gives no such detail. */
const NO_SUCH_MAILBOX = [550, 551];

/** Only a refusal of the address itself. Any other, such as 5.7.1 for relaying, can be mended by a change of settings. */
function isFinal({ responseCode = 0, response = "" }: Refusal): boolean {
  const detail = /^\d{3}[ -](\d\.\d{1,3}\.\d{1,3})\b/.exec(response)?.[1];
  return detail ? BAD_RECIPIENT.test(detail) : NO_SUCH_MAILBOX.includes(responseCode);
}

function describe(words: string): string {
  return words
    .replace(/\p{Cc}+/gu, " ")
    .slice(0, 300)
    .toWellFormed();
}

function afterRefusals(refusals: Refusal[]): Handover {
  return {
    remaining: refusals.filter((refusal) => !isFinal(refusal)).flatMap(({ recipient }) => recipient ?? []),
    refusals: Object.fromEntries(
      refusals.map((refusal) => [refusal.recipient, describe(refusal.response ?? refusal.message)]),
    ),
    error: refusals.map((refusal) => `${refusal.recipient}: ${describe(refusal.message)}`).join("; ") || null,
  };
}

/** Gives a mail to the SMTP server, or with none to the mail folder. */
export async function handOver(services: Services, mail: Mail): Promise<Handover> {
  const { config } = services;
  try {
    const message = compose(services, mail);
    if (config.smtpUrl === undefined) {
      await saveMail(config, mail.id, message);
      return afterRefusals([]);
    }
    const sent = await mailTransport(config.smtpUrl).sendMail(message);
    return afterRefusals((sent as Pick<Refusal, "rejectedErrors">).rejectedErrors ?? []);
  } catch (error) {
    const { rejectedErrors } = error as Refusal;
    if (rejectedErrors) return afterRefusals(rejectedErrors);
    return { remaining: mail.remaining, refusals: {}, error: describe((error as Error).message) };
  }
}
