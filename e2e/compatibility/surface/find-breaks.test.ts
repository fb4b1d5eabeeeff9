import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { temporaryFolder } from "@/e2e/support/command";
import { releaseOf } from "../releases";
import { readHelp } from "./describe-commands";
import { describeReceiver } from "./describe-receiver";
import type { Surface } from "./describe-surface";
import { findBreaks } from "./find-breaks";

type Change = (surface: Surface) => unknown;

/** A part of a real surface, since the whole would be copied and compared for every case. */
function smallSurface(): Surface {
  const whole = releaseOf("0.1.0").json<Surface>("surface");
  const only = (members: object, pattern: RegExp) =>
    Object.fromEntries(Object.entries(members).filter(([name]) => pattern.test(name)));
  const paths = only(
    whole.openApi.paths,
    /^\/v1\/(setup|sources|connections|webhook-deliveries|webhooks(\/\{id\})?)$/,
  );
  const webhooks = only(whole.openApi.webhooks, /^(message\.(inbound|status)|usage\.daily)$/);
  const receiver = { exports: only(whole.receiver.exports, /^VerifyPing$/) };
  return { ...whole, openApi: { ...whole.openApi, paths, webhooks }, receiver };
}

const released = smallSurface();

function breaksAfter(change: Change) {
  const changed = structuredClone(released);
  change(changed);
  return findBreaks(released, changed);
}

const create = ({ openApi }: Surface) => openApi.paths["/v1/webhooks"].post;
const list = ({ openApi }: Surface) => openApi.paths["/v1/webhooks"].get;
const input = (surface: Surface) => create(surface).requestBody.content["application/json"].schema;
const schema = ({ openApi }: Surface, name: string) => openApi.components.schemas[name];
const fields = (surface: Surface, name: string) => schema(surface, name).properties;
const without =
  (word: string): Change =>
  (surface) =>
    (surface.facts = surface.facts.filter((fact) => !fact.includes(word)));

test.each<[string, Change]>([
  ["POST /v1/webhooks is gone", (s) => delete s.openApi.paths["/v1/webhooks"].post],
  ["is no longer called createEndpoint", (s) => (create(s).operationId = "addEndpoint")],
  ["POST /v1/webhooks no longer takes apiKey", (s) => create(s).security.shift()],
  ["now needs credentials", (s) => (s.openApi.paths["/v1/setup"].post.security = create(s).security)],
  ["POST /v1/webhooks no longer answers 201", (s) => delete create(s).responses[201]],
  ["201 is no longer application/json", (s) => (create(s).responses[201].content = { "text/csv": {} })],
  ["parameters.query.limit is gone", (s) => list(s).parameters.shift()],
  ["parameters.query.limit is now required", (s) => (list(s).parameters[0].required = true)],
  ["parameters.query.limit has a stricter maximum", (s) => (list(s).parameters[0].schema.maximum = 100)],
  ["parameters.query.limit has another default", (s) => (list(s).parameters[0].schema.default = 20)],
  ["GET /v1/webhooks body is now required", (s) => (list(s).requestBody = create(s).requestBody)],
  ["body.secret is gone", (s) => delete input(s).properties.secret],
  ["body.format is now required", (s) => input(s).required.push("format")],
  ['body.format has lost the value "meta"', (s) => input(s).properties.format.enum.pop()],
  ["body.url has a stricter pattern", (s) => (input(s).properties.url.pattern = "^https:")],
  ["body.description was string or null, and is string", (s) => input(s).properties.description.anyOf.pop()],
  ["200.data[].backlog.size is gone", (s) => delete fields(s, "Endpoint").backlog.properties.size],
  ["200.url was string, and is integer", (s) => (fields(s, "Endpoint").url.type = "integer")],
  ["200.url was string, and is string or null", (s) => (fields(s, "Endpoint").url.type = ["string", "null"])],
  ["200.url may now be missing", (s) => (schema(s, "Endpoint").required = [])],
  ["200.created_at is no longer a date-time", (s) => delete fields(s, "Endpoint").created_at.format],
  ['200.circuit has lost the value "open"', (s) => fields(s, "Endpoint").circuit.enum.pop()],
  [
    'cancel_reason has lost the value "not_in_format"',
    (s) => fields(s, "Delivery").cancel_reason.anyOf[0].enum.pop(),
  ],
  ["POST usage.daily is gone", (s) => delete s.openApi.webhooks["usage.daily"]],
  ["POST message.inbound body.seq is gone", (s) => delete fields(s, "Event").seq],
  [
    'body.api_version has lost the value "2026-10-16"',
    (s) => (fields(s, "Event").api_version.const = "2027"),
  ],
  ["header.X-WhaBuzz-Signature is gone", (s) => s.openApi.webhooks["message.status"].post.parameters.shift()],
  ["usage.daily is an event type", without("usage.daily")],
  ["standard format has the header webhook-signature", without("webhook-signature")],
  ["column 3 of the deliveries' export is status", without("column 3")],
  ["postern_attempts_total has the label outcome", without("outcome")],
  ["POSTERN_ALERT_WINDOW is a setting", without("POSTERN_ALERT_WINDOW")],
  ["postern doctor is gone", (s) => delete s.commands["postern doctor"]],
  ["postern sink now requires --port", (s) => s.commands["postern sink"]!.demands.push("--port")],
  ["postern/receiver VerifyPing is gone", (s) => delete s.receiver.exports.VerifyPing],
  ["20261225000200_people was edited", (s) => (s.migrations["20261225000200_people"] = "0")],
  ["20261225000200_people is gone", (s) => delete s.migrations["20261225000200_people"]],
  ["20261225000800_late is named to come before", (s) => (s.migrations["20261225000800_late"] = "0")],
])("a planted break is found: %s", (found, change) => {
  expect(breaksAfter(change)).toContainEqual(expect.stringContaining(found));
});

test.each<[string, Change]>([
  ["a route", (s) => (s.openApi.paths["/v1/clients"] = { post: create(s) })],
  ["an optional parameter", (s) => list(s).parameters.push({ name: "q", in: "query", schema: {} })],
  ["an optional field of a request", (s) => (input(s).properties.filter = { type: "object" })],
  ["a field that is no longer required", (s) => (input(s).required = [])],
  ["a request that takes null too", (s) => (input(s).properties.url.type = ["string", "null"])],
  ["a wider limit", (s) => (input(s).properties.url.maxLength = 4096)],
  ["a value of a request", (s) => input(s).properties.format.enum.push("slack")],
  ["a value of a response", (s) => fields(s, "Endpoint").circuit.enum.push("half_open")],
  [
    "a field of a response",
    (s) => (fields(s, "Endpoint").filter = {}) && schema(s, "Endpoint").required.push("filter"),
  ],
  [
    "another spelling",
    (s) => (fields(s, "Source").app_id = { anyOf: [{ type: "null" }, { type: "string" }] }),
  ],
  ["a schema in place of its name", (s) => (fields(s, "Connection").route = schema(s, "Route"))],
  ["a fact", (s) => s.facts.push("POSTERN_OUTBOUND_PROXY is a setting")],
  ["a command", (s) => (s.commands["postern apply"] = { offers: [], demands: ["argument 1"] })],
  ["a later migration", (s) => (s.migrations["20270101000000_next"] = "0")],
])("%s is no break", (_, change) => {
  expect(breaksAfter(change)).toEqual([]);
});

describe("a command's help", () => {
  const HELP = `Usage: postern tool [options] [path]

Arguments:
  path             where (default: ".")

Options:
  --role <role>    which part (choices: "web",
                   "worker")
  --fail [status]  how (default: 500, env: TOOL_FAIL)
  -j, --json       print JSON
`;
  const withHelp = (help: string) => ({ ...released, commands: { tool: readHelp(help) } });

  test.each([
    ["[path]", "<path>", ["tool now requires argument 1"]],
    ['"."', '".."', ['tool no longer has argument 1 with the default "."']],
    ['"worker"', '"jobs"', ['tool no longer has --role with the choice "worker"']],
    ["[status]", "<status>", ["tool no longer has --fail with no value"]],
    ["TOOL_FAIL", "FAIL", ["tool no longer has --fail with the env TOOL_FAIL"]],
    ["-j, ", "", ["tool no longer has -j with no value"]],
    [/path/g, "folder", []],
    ["[path]", "[path] [more...]", []],
    ["print JSON", "print JSON\n  --quiet          print nothing", []],
  ])("with %s as %j", (from, to, found) => {
    expect(findBreaks(withHelp(HELP), withHelp(HELP.replace(from, to)))).toEqual(found);
  });
});

describe("the receiver's types", () => {
  const SOURCE = `
    export interface Event { seq: number; kind: "a" | "b"; parent?: Event }
    export declare function verify(body: string | Uint8Array, options?: { now?: Date }): Event;`;
  const folder = temporaryFolder();
  afterAll(folder.remove);

  function withSource(source: string) {
    const entry = join(folder.path, "index.ts");
    writeFileSync(entry, source);
    return { ...released, receiver: describeReceiver(entry) };
  }
  const original = withSource(SOURCE);

  test("a changed field, a lost value and stricter arguments are found", () => {
    const changed = SOURCE.replace("seq: number", "seq: string")
      .replace('"b"', '"c"')
      .replace(" | Uint8Array", "")
      .replace("options?", "options");
    expect(findBreaks(original, withSource(changed))).toEqual(
      expect.arrayContaining([
        "postern/receiver Event.seq was number, and is string",
        'postern/receiver Event.kind has lost the value "b"',
        "postern/receiver verify.result.seq was number, and is string",
        "postern/receiver verify arguments.1 was string or Uint8Array, and is string",
        "postern/receiver verify arguments.2 is now required",
      ]),
    );
  });

  test("a new field, value, option and export are no break", () => {
    const grown = SOURCE.replace('"b";', '"b" | "c"; line: string;').replace(
      "Date",
      "Date; tolerance?: number",
    );
    expect(findBreaks(original, withSource(`${grown} export type More = string;`))).toEqual([]);
  });
});
