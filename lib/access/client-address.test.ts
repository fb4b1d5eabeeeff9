import { expect, test } from "vitest";
import { readConfig } from "@/lib/base/config/config";
import { clientAddressOf } from "./client-address";
import { consoleOrigin } from "./origins";

const config = readConfig({
  DATABASE_URL: "postgresql://unused",
  POSTERN_SECRET_KEY: "x".repeat(32),
  POSTERN_PUBLIC_URL: "https://postern.test",
  POSTERN_TRUSTED_PROXIES: "127.0.0.1, 10.0.0.0/8",
});

test.each([
  ["a stranger's own header is ignored", "192.0.2.1", "192.0.2.2", "192.0.2.1"],
  ["a trusted proxy is believed", "::ffff:127.0.0.1", "192.0.2.2", "192.0.2.2"],
  ["only about the hop before it", "127.0.0.1", "192.0.2.9, 192.0.2.2:5123, 10.1.1.1", "192.0.2.2"],
  ["nonsense counts against the proxy", "127.0.0.1", "unknown", "127.0.0.1"],
  ["an IPv6 subscriber is one client", "127.0.0.1", "[2001:db8:0:1::7]:80", "8193:3512:0:1/64"],
])("%s", (_, peer, forwarded, client) => {
  expect(clientAddressOf(config, new Headers({ "x-postern-peer": peer, "x-forwarded-for": forwarded }))).toBe(
    client,
  );
});

test.each([
  [{ host: "postern.test" }, "https://postern.test"],
  [{ host: "127.0.0.1:3000", "x-forwarded-proto": "https" }, "https://postern.test"],
  [{ host: "127.0.0.1:3000", origin: "https://postern.test" }, "https://postern.test"],
  [{ host: "localhost:3000", "x-forwarded-proto": "http" }, "http://localhost:3000"],
])("with %o the console is open at %s", (headers, origin) => {
  expect(consoleOrigin(config, new Headers(headers))).toBe(origin);
});
