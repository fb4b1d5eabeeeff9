import { once } from "node:events";
import type { RequestListener } from "node:http";
import { createServer } from "node:https";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { text } from "node:stream/consumers";
import { createServer as createTlsServer } from "node:tls";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { makeCertificate } from "@/e2e/support/certificates";
import { posternResult, temporaryFolder } from "../support/command";
import { freePort } from "../support/free-port";
import { templateUpdate, textMessage } from "../support/meta-bodies";
import { startOidcProvider, TENANT_ID } from "../support/oidc-provider";
import { startProduct, type Product } from "../support/product";
import { startReceiver, type Receiver } from "../support/receiver";
import { PROXY_PASSWORD, startTinyproxy } from "../support/tinyproxy";

const folder = temporaryFolder();
const certificate = makeCertificate(folder.path);
const [proxy, entra] = await Promise.all([startTinyproxy(), startOidcProvider({ entra: true })]);
const exemptTlsPort = await freePort();
let product: Product;
let exempt: Receiver;

beforeAll(async () => {
  exempt = await startReceiver();
  product = await startProduct({
    env: {
      ...entra.env,
      POSTERN_OUTBOUND_PROXY: proxy.url,
      NO_PROXY: `127.0.0.1:${exempt.port},localhost:${exemptTlsPort}`,
      NODE_EXTRA_CA_CERTS: certificate.file,
      POSTERN_LOG_LEVEL: "debug",
    },
  });
});

afterAll(async () => {
  await product.stop();
  await Promise.all([proxy.stop(), exempt.stop(), entra.stop()]);
  folder.remove();
});

/** Follows a browser's steps, and gives where it ends and whom it is signed in as. */
async function signOn({ url }: Product, claims: Record<string, unknown>) {
  entra.claims = claims;
  const cookies = new Map<string, string>();
  async function visit(address: string, form?: Record<string, string>) {
    const response = await fetch(new URL(address, url), {
      ...(form && { method: "POST", body: new URLSearchParams(form) }),
      headers: { cookie: [...cookies.values()].join("; ") },
      redirect: "manual",
    });
    for (const cookie of response.headers.getSetCookie())
      cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    const location = response.headers.get("location");
    return location && /authorize|callback\/oidc/.test(location) ? visit(location) : response;
  }
  const { csrfToken } = await (await visit("/api/auth/csrf")).json();
  const end = await visit("/api/auth/signin/oidc", { csrfToken });
  const error = new URL(end.headers.get("location"), url).searchParams.get("error");
  return { error, email: (await (await visit("/v1/me")).json()).user?.email };
}

test("Microsoft Entra ID signs a person in, through the proxy, and nobody who only has their address", async () => {
  const { email } = product.admin;
  expect(await signOn(product, { oid: "editor", email, upn: email })).toEqual({
    error: "domain_not_verified",
  });
  expect(await signOn(product, { oid: "owner", email, xms_edov: true })).toEqual({ error: null, email });
  expect(await signOn(product, { oid: "editor", email, xms_edov: true })).toEqual({ error: "other_account" });
  expect(proxy.tunnels()).toContain(new URL(entra.env.POSTERN_OIDC_ISSUER).host);
});

test("an issuer that stands for every tenant signs nobody in, and the log says what to set", async () => {
  const POSTERN_OIDC_ISSUER = entra.env.POSTERN_OIDC_ISSUER.replace(TENANT_ID, "common");
  const other = await startProduct({
    role: "web",
    databaseUrl: product.databaseUrl,
    env: { ...entra.env, POSTERN_OIDC_ISSUER },
  });
  onTestFinished(async () => void (await other.stop()));
  const claims = { oid: "owner", email: product.admin.email, xms_edov: true };
  expect(await signOn(other, claims)).toEqual({ error: "Configuration" });
  await other.waitForOutput(/with your directory's id/);
});

test("an https receiver is checked by its name, and its 100 Continue and early 413 are understood", async () => {
  const { api } = product;
  async function addReceiver(port: number, handle: RequestListener) {
    const server = createServer(certificate, handle);
    await once(server.listen(port, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    const created = await api("POST", "/v1/webhooks", {
      url: `https://localhost:${port}/`,
      event_types: ["message.inbound"],
    });
    return async () => (await api("GET", `/v1/webhook-deliveries?endpoint_id=${created.body.id}`)).body.data;
  }
  const accept: RequestListener = async (request, response) => {
    response.writeContinue();
    response.end(JSON.parse(await text(request)).challenge);
  };
  const port = await freePort();
  const accepted = await addReceiver(port, accept);
  // Tinyproxy can lose the answer of a server that hangs up, so this one is in NO_PROXY.
  const refused = await addReceiver(exemptTlsPort, (request, response) =>
    Number(request.headers["content-length"]) < 100_000
      ? accept(request, response)
      : response.writeHead(413).end(() => request.socket.destroy()),
  );

  await product.ingest(await product.addSource(), textMessage({ text: "x".repeat(500_000) }));
  await expect.poll(accepted).toMatchObject([{ status: "succeeded" }]);
  await expect.poll(refused).toMatchObject([{ http_status: 413 }]);
  expect(proxy.tunnels()).toContain(`127.0.0.1:${port}`);
  const byAddress = await api("POST", "/v1/webhooks", { url: `https://127.0.0.1:${port}/` });
  expect(byAddress.body.error.details.error).toBe("tls");
});

test("a proxy can itself be behind TLS", async () => {
  const front = createTlsServer(certificate, (socket) =>
    pipeline(socket, connect(proxy.port, "127.0.0.1"), socket, () => {}),
  );
  await once(front.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void front.close());
  const POSTERN_OUTBOUND_PROXY = `https://postern:${PROXY_PASSWORD}@localhost:${(front.address() as any).port}`;
  const { json } = await posternResult(["doctor", "--json"], {
    env: { ...product.env, POSTERN_OUTBOUND_PROXY },
  });
  expect(json.checks.at(-1)).toMatchObject({ name: "proxy", status: "ok" });
});

test("Graph calls, media, handshakes and relays go through the proxy, and each says so when it is down", async () => {
  const { api, graph } = product;
  const [app, account, own] = [graph.addApp(), graph.addAccount(), await startReceiver()];
  onTestFinished(own.stop);
  const number = graph.addNumber(account);
  const { body: source } = await api("POST", "/v1/sources", {
    name: "Shop",
    app_secret: app.secret,
    access_token: app.accessToken,
  });
  await graph.setAppCallback(app, source.ingest_url, source.verify_token);
  const direct = { mode: "direct", destination_url: own.url, verify_token: "t" };
  const { body: connection } = await api("POST", "/v1/connections", {
    source_id: source.id,
    waba_id: account.id,
    phone_number_id: number.id,
    ...direct,
  });
  const path = `/v1/connections/${connection.id}`;
  const mediaPath = `/v1/media/${graph.addMedia(Buffer.from("A file"), "text/plain")}`;
  const relay = async () => (await graph.deliver(app, templateUpdate({ wabaId: account.id }))).status;
  expect([await relay(), (await api("GET", mediaPath)).text]).toEqual([200, "A file"]);

  await proxy.stop();
  const isDown = expect.stringContaining("The outbound proxy could not be reached");
  await expect.poll(async () => (await api("POST", `${path}/check`)).body.error.message).toEqual(isDown);
  const answers = [await api("GET", mediaPath), await api("PATCH", path, direct)];
  for (const { body } of answers) expect(body.error.message).toEqual(isDown);
  expect(await relay()).toBe(503);
  const relays = await api("GET", `${path}/relays`);
  expect(relays.body.data[0]).toMatchObject({ error: "proxy_unreachable", explanation: isDown });
  expect((await api("POST", "/v1/webhooks", { url: exempt.url })).status).toBe(201);
  const report = await posternResult(["doctor", "--json"], { env: product.env });
  expect([report.exitCode, report.json.checks.at(-1).message]).toEqual([1, isDown]);

  const shown = [...answers, relays].map(({ text }) => text).join() + report.stdout + product.output();
  for (const secret of [PROXY_PASSWORD, btoa(`postern:${PROXY_PASSWORD}`)])
    expect(shown).not.toContain(secret);
});
