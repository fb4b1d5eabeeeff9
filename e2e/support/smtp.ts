import type { Readable } from "node:stream";
import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";
import { freePort } from "./free-port";

export interface ReceivedMail {
  from: string;
  /** The envelope's recipients. */
  to: string[];
  subject: string;
  text: string;
  html: string;
  messageId: string;
  /** The URLs in the text. */
  links: string[];
}

/** Reads a mail as it is sent, or as it is saved in an `.eml` file. */
export async function parseMail(source: Buffer | Readable): Promise<ReceivedMail> {
  const { from, to, subject, text, html, messageId }: any = await simpleParser(source);
  return {
    from: from.value[0].address,
    to: to.value.map(({ address }: { address: string }) => address),
    subject,
    text,
    html,
    messageId,
    links: text.match(/^https?:\/\/\S+/gm) ?? [],
  };
}

/** A real SMTP server on loopback that keeps what it is sent. Give its `url` as SMTP_URL. */
export async function startSmtpServer(options: object = {}) {
  const port = await freePort();
  let server: SMTPServer;

  const smtp = {
    url: `smtp://127.0.0.1:${port}`,
    mails: [] as ReceivedMail[],
    /** Addresses that are refused, each with its reply, such as 550 or "554 5.7.1". */
    refusals: new Map<string, number | string>(),
    mailsTo: (address: string): ReceivedMail[] => smtp.mails.filter(({ to }) => to.includes(address)),
    async stop() {
      if (server.server.listening) await new Promise<void>((resolve) => server.close(resolve));
    },
    async restart() {
      server = new SMTPServer({
        disabledCommands: ["AUTH", "STARTTLS"],
        disableReverseLookup: true,
        closeTimeout: 1000,
        onRcptTo({ address }, _, done) {
          const [code, detail = ""] = String(smtp.refusals.get(address) ?? "").split(" ");
          done(
            code
              ? Object.assign(new Error(`${detail} Not accepted`.trim()), { responseCode: Number(code) })
              : undefined,
          );
        },
        onData(stream, { envelope }, done) {
          const to = envelope.rcptTo.map(({ address }) => address);
          parseMail(stream).then((mail) => {
            smtp.mails.push({ ...mail, to });
            done();
          }, done);
        },
        ...options,
      });
      // A sender that is killed resets its connection.
      server.on("error", () => undefined);
      await new Promise<void>((resolve) => server.listen(port, "127.0.0.1", resolve));
    },
  };
  await smtp.restart();
  return smtp;
}

export type SmtpServer = Awaited<ReturnType<typeof startSmtpServer>>;
