import { request } from "undici";
import { SECOND } from "@/lib/base/clock";
import type { Settings } from "@/lib/base/config/settings";
import { mailFolder, mailTransport } from "@/lib/base/mail/hand-over";
import { metaCanReach } from "@/lib/ingest/sources/meta-can-reach";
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

/** Why Postern is not ready at this address, or null if it is. */
async function problemAt(origin: string): Promise<string | null> {
  try {
    const { statusCode, body } = await request(`${origin}/readyz`, {
      signal: AbortSignal.timeout(10 * SECOND),
    });
    const isReady = (await body.text()) === '{"status":"ready"}';
    return isReady ? null : `something answers ${statusCode}, but no Postern that is ready`;
  } catch (error) {
    return reasonOf(error);
  }
}

export async function checkPublicUrl({ publicUrl, listenUrl }: Settings): Promise<Finding> {
  const problem = await problemAt(publicUrl);
  if (problem === null) {
    return metaCanReach(publicUrl)
      ? ok(`Postern answers at ${publicUrl}.`)
      : warning(
          `Postern answers at ${publicUrl}, but Meta calls only public HTTPS addresses.`,
          "Put a TLS proxy or a tunnel in front, and set POSTERN_PUBLIC_URL to its address.",
        );
  }
  const isRunning = publicUrl !== listenUrl && (await problemAt(listenUrl)) === null;
  return failed(
    `Postern does not answer at ${publicUrl} (${problem}).`,
    isRunning
      ? `It does at ${listenUrl}, so check POSTERN_PUBLIC_URL, its DNS record, and the proxy and its certificate.`
      : 'Run "postern start". If it is running, check PORT and POSTERN_PUBLIC_URL.',
  );
}
