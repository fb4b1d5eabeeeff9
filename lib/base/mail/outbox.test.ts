import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startHarness, type Harness } from "@/e2e/support/harness";
import { sendDueMail } from "@/e2e/support/outbox";
import { parseMail, startSmtpServer, type SmtpServer } from "@/e2e/support/smtp";
import { DAY, MINUTE } from "@/lib/base/clock";
import { mailFolder } from "./hand-over";
import { enqueueMail } from "./outbox";

let smtp: SmtpServer;
let harness: Harness;

beforeAll(async () => {
  smtp = await startSmtpServer();
  harness = await startHarness({ env: { SMTP_URL: smtp.url, POSTERN_MAIL_FROM: "Gate <gate@example.com>" } });
  harness.onStop(smtp.stop);
});
afterAll(() => harness.stop());

const LINK = "https://postern.test/reset?token=opensesame&a=1";

function enqueue(to: string[], subject = "Hello") {
  const action = { label: "Open", url: LINK };
  return enqueueMail(harness.services.db, harness.services, { to, subject, paragraphs: [subject], action });
}

const rowOf = (id: string) => harness.services.db.mail.findUniqueOrThrow({ where: { id } });

test("sends text and HTML, in which markup and line breaks stay text", async () => {
  await enqueue(["markup@example.com"], '<img src=x> "Zoë"\r\nBcc: other@example.com');
  await sendDueMail(harness.services);
  const [mail] = smtp.mailsTo("markup@example.com");
  expect(mail).toMatchObject({
    from: "gate@example.com",
    to: ["markup@example.com"],
    subject: '<img src=x> "Zoë" Bcc: other@example.com',
    links: [LINK],
  });
  expect(mail!.html).toContain("&#60;img src=x&#62;");
  expect(mail!.html).not.toContain("<img");
});

test("keeps the content encrypted, and not at all once it is sent", async () => {
  const id = await enqueue(["sealed@example.com"]);
  expect(JSON.stringify(await rowOf(id))).not.toContain("opensesame");
  await sendDueMail(harness.services);
  expect(await rowOf(id)).toMatchObject({ state: "sent", sealedContent: null });
});

test("several processes send each mail once", async () => {
  for (let number = 0; number < 9; number++) await enqueue(["once@example.com"], `Mail ${number}`);
  await Promise.all([harness.services, harness.addServices(), harness.addServices()].map(sendDueMail));
  const subjects = smtp.mailsTo("once@example.com").map(({ subject }) => subject);
  expect(subjects.sort()).toEqual(Array.from({ length: 9 }, (_, number) => `Mail ${number}`));
});

test("waits out a mail server that is down", async () => {
  await smtp.stop();
  const id = await enqueue(["patient@example.com"]);
  await sendDueMail(harness.services);
  expect(await rowOf(id)).toMatchObject({
    state: "waiting",
    lastError: expect.stringContaining("ECONNREFUSED"),
  });

  await smtp.restart();
  harness.clock.advance(DAY);
  await sendDueMail(harness.addServices());
  expect(smtp.mailsTo("patient@example.com")).toHaveLength(1);
  expect(await rowOf(id)).toMatchObject({ state: "sent", lastError: null });
});

test("takes over from a process that died holding a mail, once its lease is over", async () => {
  const id = await enqueue(["orphan@example.com"]);
  const leaseUntil = (time: number) =>
    harness.services.db.effect.updateMany({
      where: { subjectId: id },
      data: { leasedUntil: new Date(time) },
    });
  await leaseUntil(Date.now() + DAY);
  await sendDueMail(harness.services);
  expect(smtp.mailsTo("orphan@example.com")).toHaveLength(0);
  await leaseUntil(Date.now() - MINUTE);
  await sendDueMail(harness.services);
  expect(smtp.mailsTo("orphan@example.com")).toHaveLength(1);
});

test("tries again only for the recipient who was put off", async () => {
  smtp.refusals.set("later@example.com", 451).set("unknown@example.com", 550);
  await enqueue(["now@example.com", "later@example.com", "unknown@example.com"]);
  await sendDueMail(harness.services);
  smtp.refusals.delete("later@example.com");
  harness.clock.advance(MINUTE);
  await sendDueMail(harness.services);
  expect(smtp.mails.slice(-2).map(({ to }) => to)).toEqual([["now@example.com"], ["later@example.com"]]);
});

test("gives up at once on an unknown address, and after a week on any other", async () => {
  smtp.refusals.set("nobody@example.com", 550).set("full@example.com", 452);
  const unknown = await enqueue(["nobody@example.com"]);
  const full = await enqueue(["full@example.com"]);
  await sendDueMail(harness.services);
  expect(await rowOf(unknown)).toMatchObject({ state: "failed", lastError: expect.stringContaining("550") });
  expect(await rowOf(full)).toMatchObject({ state: "waiting" });
  harness.clock.advance(7 * DAY);
  await sendDueMail(harness.services);
  expect(await rowOf(full)).toMatchObject({ state: "failed", sealedContent: null });
});

test.each([
  ["553 5.7.1", "waiting"],
  ["554 5.7.1", "waiting"],
  ["550 5.7.1", "waiting"],
  ["553 5.1.8", "waiting"],
  ["554", "waiting"],
  ["550 5.1.1", "failed"],
  ["553 5.1.3", "failed"],
])(
  "after the refusal %s a mail is %s, and only a waiting one goes once the set-up is mended",
  async (reply, state) => {
    const address = `refused-${reply.replace(" ", "-")}@example.com`;
    smtp.refusals.set(address, reply);
    const id = await enqueue([address]);
    await sendDueMail(harness.services);
    expect(await rowOf(id)).toMatchObject({ state, lastError: expect.stringContaining(reply) });
    smtp.refusals.delete(address);
    harness.clock.advance(MINUTE);
    await sendDueMail(harness.services);
    expect(smtp.mailsTo(address)).toHaveLength(state === "waiting" ? 1 : 0);
  },
);

test.each(["smtp", "smtps"])(
  "signs in over TLS with %s, and waits out an unknown certificate and a wrong password",
  async (scheme) => {
    const password = "p@ss:w/rd";
    const server = await startSmtpServer({
      secure: scheme === "smtps",
      disabledCommands: [],
      logger: false,
      onAuth: (given, { secure }, done) =>
        secure && given.password === password
          ? done(null, { user: given.username })
          : done(new Error("Wrong password")),
    });
    onTestFinished(server.stop);
    const id = await enqueue([`${scheme}@example.com`]);
    const sendWith = async (secret: string, query: string) => {
      const smtpUrl = `${server.url.replace("smtp://", `${scheme}://gate:${encodeURIComponent(secret)}@`)}${query}`;
      harness.clock.advance(DAY);
      await sendDueMail({ ...harness.services, config: { ...harness.services.config, smtpUrl } });
      return rowOf(id);
    };
    // The server's certificate is signed by nobody.
    const trusting = "?tls.rejectUnauthorized=false";
    expect(await sendWith(password, "")).toMatchObject({
      state: "waiting",
      lastError: expect.stringMatching(/certificate/),
    });
    expect(await sendWith("wrong", trusting)).toMatchObject({
      state: "waiting",
      lastError: expect.stringContaining("535"),
    });
    expect(await sendWith(password, trusting)).toMatchObject({ state: "sent" });
    expect(server.mailsTo(`${scheme}@example.com`)).toHaveLength(1);
  },
);

test("saves a private .eml file when there is no mail server", async () => {
  const id = await enqueue(["file@example.com"], "On disk");
  const config = { ...harness.services.config, smtpUrl: undefined };
  await sendDueMail({ ...harness.services, config });
  expect(await readdir(mailFolder(config))).toEqual([`${id}.eml`]);
  const file = join(mailFolder(config), `${id}.eml`);
  expect(await parseMail(await readFile(file))).toMatchObject({ subject: "On disk", links: [LINK] });
  expect((await stat(file)).mode & 0o777).toBe(0o600);
  expect(await rowOf(id)).toMatchObject({ state: "saved" });
});
