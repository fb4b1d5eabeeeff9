import { expect, test } from "vitest";
import { metaCanReach } from "./meta-can-reach";

test.each([
  ["https://hooks.example.com/ingest/src_1", true],
  ["http://hooks.example.com/ingest/src_1", false],
  ["https://localhost:3000/", false],
  ["https://postern.internal./", false],
  ["https://192.168.1.20/", false],
  ["https://[::1]/", false],
])("%s: %s", (url, reachable) => {
  expect(metaCanReach(url)).toBe(reachable);
});
