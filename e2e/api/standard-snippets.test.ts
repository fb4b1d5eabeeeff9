import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { SIGNATURE_SNIPPETS } from "@/components/shared/signature-snippets";
import { textMessage } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { snippetIn } from "@/e2e/support/snippets";
import { PYTHON } from "@/e2e/support/tools";
import { packageRoot } from "@/lib/base/config/package";

const harness = sharedHarness({ queue: "PostgreSQL" });
const TEXT = 'Grüße \u{1F44B} "$1" \\ \u2028';

/** The docs print the inside of a handler, under its import. */
function asFunction(snippet: string): string {
  const [imports, ...body] = snippet.split("\n");
  return `${imports}
function verify(rawBody, headers, secret) {
  const respond = (status, challenge) => ({ status, challenge });
  ${body.join("\n")}
  return event;
}`;
}

// Each program is given requests as JSON, and prints what `verify` makes of each.
const inNode = (code: string): string[] => [
  process.execPath,
  "--input-type=module",
  "--eval",
  `${code}
function outcome({ text, headers, secret }) {
  try { return verify(Buffer.from(text), headers, secret); } catch (error) { return error.name; }
}
console.log(JSON.stringify(JSON.parse(process.argv[1]).map(outcome)));`,
];

const inPython = (code: string): string[] => [
  PYTHON,
  "-c",
  `${code}
import json, sys
def outcome(text, headers, secret):
    try: return verify(text.encode(), headers, secret)
    except Exception as error: return type(error).__name__
print(json.dumps([outcome(**request) for request in json.loads(sys.argv[1])]))`,
];

const { code } = SIGNATURE_SNIPPETS.standard;

test.each([
  ["the docs' snippet", inNode(asFunction(snippetIn("formats.md", 'from "standardwebhooks"')))],
  ["the console's snippet for Node.js", inNode(code["Node.js"])],
  ["the console's snippet for Python", inPython(code.Python)],
])("%s takes the ping and real deliveries through a rotation, and nothing else", async (_, command) => {
  const { api, post, addEndpoint, deliveryThat } = await openPipeline(harness);
  const { receiver, secret: old, path } = await addEndpoint({ format: "standard" });
  await post(textMessage({ text: TEXT }));
  const { id } = await deliveryThat({ status: "succeeded" });
  const { secret: next } = (await api("POST", `${path}/rotate-secret`, { overlap_hours: 1 })).body;
  await api("POST", `/v1/webhook-deliveries/${id}/replay`);
  await expect.poll(() => receiver.arrivals.length).toBe(2);

  const [ping, before, during] = [...receiver.pings, ...receiver.arrivals];
  const requests = [
    { ...ping, secret: old },
    { ...before, secret: old },
    { ...during, secret: old },
    { ...during, secret: next },
    { ...before, secret: next },
    { ...before, text: `${before.text} `, secret: old },
  ].map(({ text, headers, secret }) => ({ text, headers, secret }));
  const [program, ...args] = [...command, JSON.stringify(requests)];
  const { stdout } = await promisify(execFile)(program, args, { cwd: packageRoot });

  const event = { type: "message.inbound", data: { message: { text: { body: TEXT } } } };
  expect(JSON.parse(stdout)).toMatchObject([
    { challenge: ping.json.challenge },
    event,
    event,
    event,
    "WebhookVerificationError",
    "WebhookVerificationError",
  ]);
});
