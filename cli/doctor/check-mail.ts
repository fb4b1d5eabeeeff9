import type { Settings } from "@/lib/base/config/settings";
import { mailTransport } from "@/lib/base/mail/hand-over";
import { mailFolder } from "@/lib/base/mail/save-mail";
import { failed, ok, reasonOf, warning, type Finding } from "./finding";

/** Connects and signs in, but sends nothing. */
export async function checkMail(settings: Settings): Promise<Finding> {
  const { smtpUrl, mailFrom } = settings;
  if (!smtpUrl) {
    return warning(
      `There is no mail server, so alerts are only saved in ${mailFolder(settings)}.`,
      "Set SMTP_URL and POSTERN_MAIL_FROM.",
    );
  }
  const { host } = new URL(smtpUrl);
  try {
    await mailTransport(smtpUrl).verify();
  } catch (error) {
    return failed(
      `The mail server at ${host} cannot be used (${reasonOf(error)}).`,
      "Check the host, port, user and password in SMTP_URL. Port 465 takes smtps://, and 587 takes smtp://.",
    );
  }
  return mailFrom
    ? ok(`The mail server at ${host} accepts the connection.`)
    : warning(
        `The mail server at ${host} accepts the connection, but may refuse the default sender.`,
        "Set POSTERN_MAIL_FROM to an address that it may send from.",
      );
}
