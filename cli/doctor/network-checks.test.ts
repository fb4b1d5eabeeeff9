import { expect, onTestFinished, test } from "vitest";
import { startReceiver } from "@/e2e/support/receiver";
import { PROXY_PASSWORD, startTinyproxy } from "@/e2e/support/tinyproxy";
import { checkProxy } from "./network-checks";

test("the proxy's check tells what would stop Graph calls from what would stop only deliveries", async () => {
  const [proxy, meta] = await Promise.all([startTinyproxy(["localhost"]), startReceiver()]);
  onTestFinished(() => proxy.stop().then(meta.stop));
  const loopback = async () => [{ address: "127.0.0.1", family: 4 }];
  const check = (host: string, { url = proxy.url, noProxy = [] } = {}, resolver = loopback) =>
    checkProxy({ url, noProxy }, `http://${host}:${meta.port}/v25.0`, resolver);

  const findings = [
    await check("localhost"),
    await check("localhost", {}, () => Promise.reject(new Error("No such name"))),
    await check("127.0.0.1"),
    await check("127.0.0.1", { noProxy: ["127.0.0.1"] }),
    await check("127.0.0.1", { noProxy: ["127.0.0.1"], url: proxy.url.replace("postern", "nobody") }),
  ];
  expect(findings).toMatchObject([
    { status: "warning", message: expect.stringContaining("refuses its IP address") },
    { status: "warning", remedy: expect.stringContaining("name server") },
    { status: "failed", remedy: expect.stringContaining("Allow CONNECT") },
    { status: "ok" },
    { status: "failed", remedy: expect.stringContaining("user and password") },
  ]);
  expect(JSON.stringify(findings)).not.toContain(PROXY_PASSWORD);
  expect(meta.pings).toEqual([]);
});
