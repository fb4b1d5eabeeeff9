import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { freePort } from "@/e2e/support/free-port";
import { startReceiver } from "@/e2e/support/receiver";
import { PROXY_PASSWORD, startTinyproxy } from "@/e2e/support/tinyproxy";
import { readSettings } from "@/lib/base/config/settings";
import { Outbound } from "./outbound";
import { isExempt } from "./proxy";
import { showAnswer } from "./show-answer";

const NAMES = {
  "hook.test": ["127.0.0.1"],
  "outside-the-networks.test": ["127.0.0.2"],
  "second-address.test": ["127.0.0.2", "127.0.0.3", "127.0.0.1"],
  "forbidden.test": ["127.0.0.3"],
};

function postThrough(POSTERN_OUTBOUND_PROXY: string, NO_PROXY = "") {
  const { allowedNetworks, proxy } = readSettings({
    POSTERN_ALLOWED_NETWORKS: "127.0.0.1,127.0.0.3",
    POSTERN_OUTBOUND_PROXY,
    NO_PROXY,
  });
  const resolver = async (name) =>
    NAMES[name]?.map((address) => ({ address, family: 4 })) ??
    Promise.reject(Object.assign(new Error("No such name"), { code: "ENOTFOUND" }));
  const outbound = new Outbound(allowedNetworks, resolver, proxy);
  onTestFinished(() => outbound.close());
  return async (host: string) => {
    const url = new URL(`http://${host}/hook`);
    const answer = await outbound.post({ url, headers: {}, body: [Buffer.from("{}")], timeoutMs: 30_000 });
    await new Promise(setImmediate);
    return showAnswer(answer);
  };
}

async function open() {
  const [proxy, receiver] = await Promise.all([startTinyproxy(), startReceiver()]);
  onTestFinished(() => proxy.stop().then(receiver.stop));
  return { proxy, receiver, port: receiver.port };
}

test("the proxy is told the checked address, the receiver its name and no login, and the tunnel is kept", async () => {
  const { proxy, receiver, port } = await open();
  const post = postThrough(proxy.url);
  for (let round = 0; round < 3; round++) expect((await post(`hook.test:${port}`)).http_status).toBe(200);
  expect(proxy.tunnels()).toEqual([`127.0.0.1:${port}`]);
  expect(receiver.arrivals[0].headers.host).toBe(`hook.test:${port}`);
  expect(receiver.arrivals[0].headers).not.toHaveProperty("proxy-authorization");
});

test("the proxy never hears of an address that the guard refuses, and the next permitted one is tried", async () => {
  const { proxy, port } = await open();
  const post = postThrough(proxy.url);
  for (const host of ["outside-the-networks.test", "127.0.0.2"])
    expect((await post(`${host}:${port}`)).error).toBe("blocked_address");
  expect((await post(`unknown.test:${port}`)).error).toBe("dns");
  expect(proxy.tunnels()).toEqual([]);
  expect((await post(`second-address.test:${port}`)).http_status).toBe(200);
  expect(proxy.tunnels().sort()).toEqual([`127.0.0.1:${port}`, `127.0.0.3:${port}`]);
});

test("a host in NO_PROXY is reached directly, and still guarded", async () => {
  const { proxy, port } = await open();
  const post = postThrough(proxy.url, "other.example, .test");
  expect((await post(`hook.test:${port}`)).http_status).toBe(200);
  expect((await post(`outside-the-networks.test:${port}`)).error).toBe("blocked_address");
  expect(proxy.tunnels()).toEqual([]);
});

test("each fault of the proxy has its own name, and is never shown as the receiver's answer", async () => {
  const { proxy, receiver, port } = await open();
  const closedPort = await freePort();
  const answers = [
    await postThrough(proxy.url.replace(`:${proxy.port}`, `:${closedPort}`))(`hook.test:${port}`),
    await postThrough(`127.0.0.1:${proxy.port}`)(`hook.test:${port}`),
    await postThrough(proxy.url.replace("postern", "nobody"))(`hook.test:${port}`),
    await postThrough(proxy.url)(`forbidden.test:${port}`),
    await postThrough(proxy.url)(`hook.test:${closedPort}`),
  ];
  expect(answers).toMatchObject(
    ["unreachable", "unauthorized", "unauthorized", "refused", "no_route"].map((name) => ({
      error: `proxy_${name}`,
      http_status: null,
      body_excerpt: null,
      explanation: expect.stringContaining("outbound proxy"),
    })),
  );
  expect(JSON.stringify(answers)).not.toContain(PROXY_PASSWORD);
  expect(receiver.arrivals).toEqual([]);
});

// Tinyproxy's configuration cannot hold such a password.
test("a password reaches the proxy as it was meant, whether or not it was percent-encoded", async () => {
  const logins = [];
  const proxy = createServer().on("connect", ({ headers }, socket) => {
    logins.push(Buffer.from(headers["proxy-authorization"].slice("Basic ".length), "base64").toString());
    socket.end("HTTP/1.1 407 Who?\r\n\r\n");
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  for (const login of ["me:p@ß:100%", "me:a%2Fb%23"])
    await postThrough(`http://${login}@127.0.0.1:${(proxy.address() as any).port}`)("hook.test");
  expect(logins).toEqual(["me:p@ß:100%", "me:a/b#"]);
});

test.each([
  "socks5://proxy:1080",
  "http://me:12/hunter2@proxy",
  "http://me:12#hunter2@proxy",
  "me:hunter2?@proxy",
])("%s is refused as a proxy, and not repeated", (POSTERN_OUTBOUND_PROXY) => {
  expect(() => readSettings({ POSTERN_OUTBOUND_PROXY })).toThrow(
    /^POSTERN_OUTBOUND_PROXY must be(?!.*hunter2)/,
  );
});

test.each([
  ["*", "a.example", true],
  ["example.com", "Example.com.", true],
  ["EXAMPLE.com", "a.b.example.com", true],
  ["x, .example.com", "example.com", true],
  ["x *.example.com", "a.example.com", true],
  ["example.com", "badexample.com", false],
  ["example.com:443", "example.com", true],
  ["example.com:8443", "example.com", false],
  ["10.0.0.0/8", "10.1.2.3", true],
  ["10.0.0.0/8", "example.com", false],
  ["2.3", "10.1.2.3", false],
  ["0:0::1", "[::1]", true],
  ["[::1]:443", "::1", true],
  ["<local>,,.,/", "example.com", false],
])("no_proxy=%s and %s: %s", (no_proxy, host, isDirect) => {
  const { proxy } = readSettings({ POSTERN_OUTBOUND_PROXY: "proxy:3128", no_proxy });
  expect(isExempt(proxy, host, 443)).toBe(isDirect);
});
