import { expect, test } from "vitest";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { checkUrl } from "./check-url";

// Only the check runs here: nothing connects to any of these addresses.
const ADDRESSES = {
  "public.test": "93.184.216.34",
  "private.test": "10.0.0.5",
  "allowed.test": "192.168.7.7",
};
const harness = sharedHarness({
  env: { POSTERN_ALLOWED_NETWORKS: "192.168.7.0/24" },
  resolver: async (name) => [{ address: ADDRESSES[name] ?? ADDRESSES["public.test"], family: 4 }],
});

test.each(["https://public.test/hook", "http://allowed.test:8080/", "http://192.168.7.1/"])(
  "%s is accepted",
  async (url) => expect(await checkUrl(harness.services, url)).toBe(url),
);

test.each([
  ["public.test/hook", /whole https URL/],
  ["https://user:password@public.test/", /credentials/],
  ["http://public.test/", /Use https.*POSTERN_ALLOWED_NETWORKS/],
  ["https://93.184.216.34/", /host name.*POSTERN_ALLOWED_NETWORKS/],
  ["https://0x7f.1/", /host name/],
  ["https://[::ffff:10.0.0.1]/", /host name/],
  ["https://private.test/", /not public.*POSTERN_ALLOWED_NETWORKS/],
  ["https://POSTERN.test./hook", /Postern's own/],
  ["https://api.postern.test/hook", /Postern's own/],
])("%s is refused", (url, message) => expect(checkUrl(harness.services, url)).rejects.toThrow(message));

test("Postern's own ingest URL is refused under any name, even in an allowed network", async () => {
  const { source } = await openPipeline(harness);
  await expect(checkUrl(harness.services, `http://allowed.test/ingest/${source.id}`)).rejects.toThrow(
    /own ingest URL/,
  );
});
