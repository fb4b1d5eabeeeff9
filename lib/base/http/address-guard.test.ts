import ipaddr from "ipaddr.js";
import { expect, test } from "vitest";
import { BLOCKED_ADDRESS, lookupOf, mayConnect, permittedBy } from "./address-guard";

const NOT_PUBLIC = `0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.1.1 172.16.0.1 192.168.1.1 192.0.2.1 198.18.0.1
  224.0.0.1 255.255.255.255 :: ::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1:: fc00::1 fe80::1 ff02::1`;

test("an address that is not public is refused", () => {
  expect(NOT_PUBLIC.split(/\s+/).filter((address) => mayConnect(address, "https:", []))).toEqual([]);
});

test("a public address is for https alone, and an allowed one for http too", () => {
  const allowed = [ipaddr.parseCIDR("10.0.0.0/8")];
  for (const address of ["93.184.216.34", "2606:2800:220:1::1"]) {
    expect(mayConnect(address, "https:", allowed)).toBe(true);
    expect(mayConnect(address, "http:", allowed)).toBe(false);
  }
  expect(mayConnect("::ffff:10.9.9.9", "http:", allowed)).toBe(true);
});

test("a look-up hands the socket only the addresses that it may use", async () => {
  const lookUp = (...addresses) =>
    new Promise((resolve) => {
      const resolver = async () => addresses.map((address) => ({ address, family: 4 }));
      lookupOf(permittedBy(resolver, "https:", []))("name.test", { all: true }, (error, found) =>
        resolve(error?.code ?? found),
      );
    });
  expect(await lookUp("10.0.0.1", "93.184.216.34")).toEqual([{ address: "93.184.216.34", family: 4 }]);
  expect(await lookUp("10.0.0.1")).toBe(BLOCKED_ADDRESS);
});
