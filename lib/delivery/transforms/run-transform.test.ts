import { expect, test } from "vitest";
import { sharedHarness } from "@/e2e/support/pipeline";
import { runTransform } from "./run-transform";
import { WaitingJobs } from "./waiting-jobs";

const harness = sharedHarness();

function run(code: string, input = "{}", endpointId = code) {
  const job = { workspaceId: "w", endpointId, code, startBy: Infinity };
  return runTransform(harness.services, job, [Buffer.from(input)]);
}
const giving = (result: string) => `export default (event) => { ${result} }`;

test("gives JSON, or a string as it is, with headers and logs", async () => {
  const input = '{"id":12345678901234567891,"n":7,"text":"Grüße 🙂 \\u0000 12345678901234567891"}';
  expect(
    await run(
      giving("console.log('n is', event.n, { a: 1 }); return { body: event, headers: { 'x-n': event.n } }"),
      input,
    ),
  ).toEqual({
    body: input.replace(":12345678901234567891", ':"12345678901234567891"'),
    headers: { "x-n": "7" },
    logs: ['n is 7 {"a":1}'],
  });
  const text = await run(
    giving(
      "return { body: 'a=1', headers: { 'content-type': 'text/plain', 'X-WhaBuzz-Signature': 'mine' } }",
    ),
  );
  expect(text).toEqual({
    body: "a=1",
    headers: { "content-type": "text/plain" },
    logs: [expect.stringContaining("left out")],
  });
});

test.each([
  ["\n throw new TypeError('No text')", /^TypeError at line 2: No text/],
  ["return event.data.message", /^TypeError at line 1/],
  ["throw { code: 7 }", /7/],
  ["return 'text'", /Return an object with a body/],
  ["return { text: 'Hello' }", /Return an object with a body/],
  ["return Promise.resolve({ body: 1 })", /async/],
  ["return { body: 1, headers: { x: 'a\\r\\nInjected: 1' } }", /^headers.x: Use printable/],
  ["return { body: 1, headers: { x: {} } }", /^headers.x/],
  ["const loop = {}; loop.loop = loop; return { body: loop }", /circular/],
  ["for (;;);", /100 ms/],
  ["for (;;) try { for (;;); } catch {}", /100 ms/],
  ["return { body: /^(a+)+$/.test('a'.repeat(50) + '!') }", /100 ms/],
  ["return { body: new Array(2 ** 31).lastIndexOf(1) }", /100 ms/],
  ["return { body: new ArrayBuffer(40 * 2 ** 20).byteLength }", /32 MiB/],
  ["const all = []; for (;;) all.push(new ArrayBuffer(2 ** 20))", /32 MiB/],
  ["const down = () => down() + 1; down()", /stack/],
])("%j fails with its cause, and the next code runs", async (result, cause) => {
  expect(await run(giving(result))).toMatchObject({ error: expect.stringMatching(cause) });
  expect(
    await run(giving("return { body: new ArrayBuffer(24 * 2 ** 20).byteLength }"), "{}", giving(result)),
  ).toMatchObject({ body: "25165824" });
});

test("has no network, files, timers or memory of other events", async () => {
  const names = ["fetch", "require", "process", "setTimeout", "XMLHttpRequest", "WebAssembly", "std", "os"];
  const reach = giving(
    `return { body: ${JSON.stringify(names)}.filter((name) => name in Function("return this")()) }`,
  );
  expect(await run(reach)).toMatchObject({ body: "[]" });
  expect(await run('import fs from "node:fs"; export default () => ({ body: 1 })')).toMatchObject({
    error: expect.stringContaining("node:fs"),
  });
  const counting =
    "let seen = 0; export default () => ({ body: [++seen, (Array.seen = (Array.seen ?? 0) + 1)] })";
  expect((await Promise.all([run(counting), run(counting)])).map((result: any) => result.body)).toEqual([
    "[1,1]",
    "[1,1]",
  ]);
});

test("a run that fills or scrambles the engine leaves the next unharmed, and random numbers differ", async () => {
  const onOneThread = (code: string) => run(code, "{}", "the same endpoint");
  await onOneThread(giving("const all = []; for (;;) all.push(new Uint8Array(2 ** 20).fill(7))"));
  await onOneThread(giving("Promise.resolve().then(() => 1); delete globalThis.console; JSON.parse = null"));
  const draw = giving(
    "console.log(JSON.parse('1'), new Uint8Array(2 ** 20)[9]); return { body: Math.random() }",
  );
  const [first, second] = [await onOneThread(draw), await onOneThread(draw)] as any[];
  expect([first.logs, second.logs]).toEqual([["1 0"], ["1 0"]]);
  expect(first.body).not.toBe(second.body);
});

test("another endpoint's code does not wait for the slow one's backlog", async () => {
  const ended: string[] = [];
  const slow = Array.from({ length: 8 }, () => run(giving("while (true);")).then(() => ended.push("slow")));
  await slow[0];
  for (let count = 0; count < 3; count++) await run(giving("return { body: 1 }"));
  expect(ended.length).toBeLessThan(8);
  await Promise.all(slow);
});

test("workspaces get equal time, however many endpoints each has, and a late job is given up", () => {
  const waiting = new WaitingJobs();
  const given: unknown[] = [];
  const job = (workspaceId: string, endpointId: string, startBy = Infinity) => ({
    workspaceId,
    endpointId,
    code: "",
    input: "",
    startBy,
    resolve: (run: unknown) => given.push(run),
  });
  for (let index = 0; index < 20; index++)
    for (const workspace of ["slow", "quick"]) waiting.add(job(workspace, String(index)));
  waiting.add(job("late", "0", 0));
  const turns = Array.from({ length: 12 }, () => {
    const [taken] = waiting.takeBatch();
    waiting.charge(taken!, taken!.workspaceId === "slow" ? 100 : 10);
    return taken!.workspaceId;
  });
  expect(turns).toEqual(["slow", ...Array(10).fill("quick"), "slow"]);
  expect(given).toEqual([undefined]);
});
