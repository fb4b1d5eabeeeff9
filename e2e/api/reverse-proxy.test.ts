import { once } from "node:events";
import { Agent, fetch } from "undici";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { freePort } from "@/e2e/support/free-port";
import { textMessage } from "@/e2e/support/meta-bodies";
import { startNginx } from "@/e2e/support/nginx";
import { startProduct, type Product } from "@/e2e/support/product";
import { startSmtpServer } from "@/e2e/support/smtp";
import { signAsMeta } from "@/lib/base/signing/meta-signature";

let product: Product;
let smtp: Awaited<ReturnType<typeof startSmtpServer>>;
let origin: string;
let ca: Buffer;

beforeAll(async () => {
  const port = await freePort();
  origin = `https://localhost:${port}`;
  smtp = await startSmtpServer();
  product = await startProduct({
    env: { POSTERN_PUBLIC_URL: origin, POSTERN_TRUSTED_PROXIES: "127.0.0.1", SMTP_URL: smtp.url },
  });
  const nginx = await startNginx(port, product.url);
  ca = nginx.certificate;
  return nginx.stop;
});
afterAll(() => Promise.all([product.stop(), smtp.stop()]));

/** Keeps cookies as a browser does, and connects from a loopback address of its own. */
function visitor(localAddress = "127.0.0.1") {
  const dispatcher = new Agent({ localAddress, connect: { ca, family: 4 } });
  onTestFinished(() => dispatcher.destroy());
  const jar = new Map<string, string>();
  const cookie = () => [...jar.values()].map((line) => line.split(";")[0]).join("; ");

  async function send(url: string, body?: string | URLSearchParams, headers: object = {}) {
    const response = await fetch(new URL(url, origin), {
      dispatcher,
      method: body ? "POST" : "GET",
      body,
      redirect: "manual",
      headers: { cookie: cookie(), origin, ...headers },
    });
    for (const line of response.headers.getSetCookie()) jar.set(line.split("=")[0], line);
    return {
      status: response.status,
      location: response.headers.get("location"),
      text: await response.text(),
    };
  }

  async function signIn(user: { email: string; password: string }, headers?: object) {
    const { csrfToken } = JSON.parse((await send("/api/auth/csrf")).text);
    const form = new URLSearchParams({ ...user, csrfToken });
    return (await send("/api/auth/callback/credentials", form, headers)).location;
  }

  return { jar, cookie, send, signIn };
}

test("sign-in stays on the public address, with secure cookies that only its own pages can use", async () => {
  const { send, signIn, jar } = visitor();
  expect(await send("/sign-in")).toMatchObject({ status: 200, text: expect.stringContaining("<html") });
  expect(new URL((await signIn(product.admin))!).origin).toBe(origin);
  expect(jar.size).toBeGreaterThan(1);
  for (const line of jar.values()) expect(line).toMatch(/(?=.*; Secure)(?=.*; HttpOnly)/);
  expect((await send("/v1/me")).text).toContain(product.admin.email);

  const source = JSON.stringify({ name: "App", app_secret: "0123456789abcdef" });
  expect((await send("/v1/sources", source)).status).toBe(201);
  expect((await send("/v1/sources", source, { origin: "https://localhost:1" })).status).toBe(403);
});

test("the links in emails lead through the proxy", async () => {
  const { send } = visitor();
  await send("/v1/password-resets", JSON.stringify({ email: product.admin.email }));
  await expect.poll(() => smtp.mails.length).toBe(1);
  const [link] = smtp.mails[0].links;
  expect(new URL(link).origin).toBe(origin);
  expect((await send(link)).status).toBe(200);
});

// macOS has no loopback address but 127.0.0.1.
test.runIf(process.platform === "linux")(
  "wrong passwords count against each visitor, not the proxy",
  async () => {
    const { signIn } = visitor("127.0.0.2");
    const wrong = { ...product.admin, password: "not the password" };
    await Promise.all(Array.from({ length: 10 }, () => visitor("127.0.0.2").signIn(wrong)));
    expect(await signIn(product.admin, { "x-forwarded-for": "127.0.0.9" })).toContain("rate_limited");
    expect(await visitor("127.0.0.3").signIn(product.admin)).not.toContain("error");
  },
);

test("a 3 MB post to the ingest URL reaches the stream, by key and by login", async () => {
  const { send, signIn, cookie } = visitor();
  await signIn(product.admin);
  const sockets = [{ authorization: `Bearer ${product.apiKey}` }, { cookie: cookie(), origin }].map(
    (headers) => new WebSocket(`${origin}/v1/stream`, { ca, family: 4, headers }),
  );
  onTestFinished(() => sockets.forEach((socket) => socket.terminate()));
  await Promise.all(sockets.map((socket) => once(socket, "open")));
  const frames = Promise.all(sockets.map((socket) => once(socket, "message")));

  const source = await product.addSource();
  expect(source.ingest_url).toBe(`${origin}/ingest/${source.id}`);
  const body = textMessage({ id: "wamid.LARGE", text: "x".repeat(3_000_000) });
  const signature = { "x-hub-signature-256": signAsMeta(source.secret, body) };
  expect((await send(source.ingest_url, body, signature)).status).toBe(200);
  expect((await frames).map(([frame]) => JSON.parse(frame).wamid)).toEqual(["wamid.LARGE", "wamid.LARGE"]);
});
