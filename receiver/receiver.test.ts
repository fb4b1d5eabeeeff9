import { readFileSync } from "node:fs";
import { build } from "esbuild";
import Stripe from "stripe";
import { expect, test } from "vitest";
import { signTimestamped } from "@/lib/base/signing/timestamped-signature";
import { EVENT_TYPES } from "@/lib/whatsapp/catalogue";
import { VerificationError, verify } from "./index.js";

const secret = "whsec_one";
const event = { type: "message.inbound", data: { message: { text: { body: "Grüße 😀" } } } };
const body = JSON.stringify(event);
const signature = Stripe.webhooks.generateTestHeaderString({ payload: body, secret });
const headers = { "x-whabuzz-signature": signature };

test("it takes the body and the headers as any framework gives them", () => {
  const bytes = new TextEncoder().encode(body);
  for (const given of [body, Buffer.from(body), bytes, bytes.buffer])
    expect(verify(given, headers, secret)).toEqual(event);
  for (const given of [new Headers(headers), { "X-WhaBuzz-Signature": [signature] }])
    expect(verify(body, given, ` ${secret}\n`)).toEqual(event);
});

test("during a rotation, either secret will do", () => {
  const both = { "x-whabuzz-signature": signTimestamped(["new", "old"], [Buffer.from(body)], new Date()) };
  expect([verify(body, both, "new"), verify(body, both, "old")]).toEqual([event, event]);
});

test.each([
  ["mismatch", () => verify(`${body} `, headers, secret)],
  ["mismatch", () => verify(body, headers, "whsec_two")],
  ["missing", () => verify(body, {}, secret)],
  ["missing", () => verify(body, { "x-whabuzz-signature": "t=1,v1=zz" }, secret)],
  ["expired", () => verify(body, headers, secret, { now: new Date(Date.now() + 600_000) })],
])("it refuses with the reason %s", (reason, attempt) => {
  expect(attempt).toThrow(VerificationError);
  expect(attempt).toThrow(expect.objectContaining({ reason }));
});

test("a parsed body and an unset secret are named as the mistakes they are", () => {
  expect(() => verify(event, headers, secret)).toThrow("not parsed");
  expect(() => verify(body, headers, undefined)).toThrow("needs the endpoint's secret");
});

test("every type in the catalogue has its data typed", () => {
  const source = readFileSync(new URL("events.ts", import.meta.url), "utf8");
  const typed = [...source.matchAll(/^ {2}"(.+)":/gm)].map(([, name]) => name);
  expect(typed.sort()).toEqual(EVENT_TYPES.map(({ name }) => name).sort());
});

test("it imports nothing but Node's crypto", async () => {
  const { metafile } = await build({
    entryPoints: [`${import.meta.dirname}/index.ts`],
    bundle: true,
    platform: "node",
    format: "esm",
    packages: "external",
    write: false,
    metafile: true,
  });
  const [bundle] = Object.values(metafile.outputs);
  expect(bundle.imports.map(({ path }) => path)).toEqual(["node:crypto"]);
  expect(bundle.bytes).toBeLessThan(5000);
});
