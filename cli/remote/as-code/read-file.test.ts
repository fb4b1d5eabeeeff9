import { expect, test } from "vitest";
import { fileWith } from "@/e2e/support/as-code";
import { ENDPOINTS } from "./kinds";
import { readConfiguration } from "./read-file";

const read = (yaml: string | Buffer, environment = {}) => readConfiguration(fileWith(yaml), environment);
const mistakesIn = (yaml: string | Buffer, environment = {}) =>
  read(yaml, environment).then(
    () => [],
    ({ message }) => message.replace(/^\S*postern\.yaml:?/gm, "").split("\n"),
  );
const ENDPOINT = "endpoints:\n  - external_id: crm\n    url: https://crm.example.com/\n";
const endpointWith = async (lines: string, environment = {}) =>
  (await read(ENDPOINT + lines, environment)).lists.get(ENDPOINTS)![0]!.fields;

test("what YAML takes for a number or a boolean stays as it was typed, where text is meant", async () => {
  const { clients } = await read(`clients:
  - external_id: 007
    name: 1984
    waba_ids: [102290129340398, 12345678901234567891]
    metadata: { vip: true, tier: 1.10, 2024: no }
`);
  expect(clients![0]!.fields).toEqual({
    external_id: "007",
    name: "1984",
    waba_ids: ["102290129340398", "12345678901234567891"],
    metadata: { vip: "true", tier: "1.10", 2024: "no" },
  });
  const { filter } = await endpointWith(
    "    filter: { waba_id: { $in: [1022] }, data.message.from: 1555, data.n: 12345678901234567891, seq: 5 }",
  );
  expect(filter).toEqual({
    waba_id: { $in: ["1022"] },
    "data.message.from": "1555",
    "data.n": "12345678901234567891",
    seq: 5,
  });
});

test("a number or a boolean may be in quotes, or come from a variable", async () => {
  const fields = await endpointWith('    timeout_ms: "5000"\n    for_clients: ${ALL}\n', { ALL: "True" });
  expect(fields).toMatchObject({ timeout_ms: 5000, for_clients: true });
});

test("variables are filled in as text, once, and not in code or filters", async () => {
  const fields = await endpointWith(
    `    description: costs $5 or $\${PRICE}
    headers:
      Authorization: Bearer \${TOKEN}
    filter: { data.text: "\${TOKEN}" }
    transform: |
      export default ({ type }) => ({ body: \`\${type} \${TOKEN}\` });
`,
    { TOKEN: "a: #b $& ${OTHER}" },
  );
  expect(fields).toMatchObject({
    description: "costs $5 or ${PRICE}",
    headers: { Authorization: "Bearer a: #b $& ${OTHER}" },
    filter: { "data.text": "${TOKEN}" },
    transform: "export default ({ type }) => ({ body: `${type} ${TOKEN}` });\n",
  });
});

test("every mistake is reported at once, each with its line", async () => {
  const yaml = `settings:
  retention_days: 45
endpoints:
  - external_id: crm
    url: crm.example.com
    event_types:
      - message.inbound
      - mesage.status
    filter:
      type: message.inbound
      data.message.type:
        $like: text
    transform: |
      export default (body) => {
        return { body: ; };
      };
    secret: \${MISSING}
    orderng: conversation
  - external_id: crm
    url: https://example.com/\${EMPTY}
  - url: https://example.com/
    format: standard
    secret: not-base64-at-all
clients:
  - { external_id: a, name: A, waba_ids: [1022] }
  - external_id: b
    waba_ids: [1022]
    endpoints: [{ external_id: x, url: "https://example.com/", for_clients: true }]
  - { external_id: c, name: C, waba_ids: [1.0229E+17] }
client: []
`;
  expect(await mistakesIn(yaml, { EMPTY: "" })).toEqual(
    [
      /^2: retention_days: Use /,
      /^5: url: Use a whole https URL/,
      /^8: event_types: .*message\.status/,
      /^12: filter\.data\.message\.type\.\$like: Use \$eq/,
      /^15: transform: SyntaxError at line 2/,
      /^17: secret: Set the environment variable MISSING/,
      /^18: orderng: There is no such field. Did you mean ordering\?/,
      /^19: external_id: The endpoint at line 4 has this one too/,
      /^20: url: Set the environment variable EMPTY/,
      /^21: external_id: Give each endpoint one/,
      /^23: secret: The standard format needs/,
      /^26: name: This is required/,
      /^27: waba_ids: The client at line 25 has the account 1022 too/,
      /^28: for_clients: A client has no clients/,
      /^29: waba_ids: Use the id that Meta shows/,
      /^30: client: There is no such field. Did you mean clients\?/,
      /^16 mistakes. Nothing was changed/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test("a thousand clients share an anchor, their own fields win, and its mistake is reported once", async () => {
  const shops = Array.from(
    { length: 1000 },
    (_, n) => `  - { external_id: s${n}, waba_ids: [${1000 + n}], name: S${n}, <<: *shop }\n`,
  );
  const yaml = (format: string) => `x-shop: &shop
  name: Any
  endpoints:
    - external_id: till
      url: https://example.com/
      format: ${format}
clients:\n${shops.join("")}`;
  const { clients } = await read(yaml("standard"));
  expect(clients![999]!.fields.name).toBe("S999");
  expect(clients![999]!.lists.get(ENDPOINTS)![0]!.fields.format).toBe("standard");
  expect(await mistakesIn(yaml("standrd"))).toEqual([
    expect.stringMatching(/^6: format: Use one of/),
    "1 mistake. Nothing was changed.",
  ]);
});

const aliasesOfAliases = Array.from(
  { length: 12 },
  (_, n) => `x-${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`,
);

test.each([
  ["nothing", "# to do\n", /^1: Give any of settings/],
  ["a tab", "settings:\n\tretention_days: 30\n", /^2: Indent with spaces/],
  ["a key twice", `${ENDPOINT}    url: https://example.com/\n`, /^4: This key is given twice/],
  ["two documents", `${ENDPOINT}---\n${ENDPOINT}`, /^4: A second document/],
  ["a bare star", `${ENDPOINT}    event_types: [*]\n`, /^4: .*quotes/],
  ["an alias of itself", "x-a: &a [*a]\n", /^1: There is no &a above/],
  ["aliases of aliases", ["x-0: &a0 x", ...aliasesOfAliases].join("\n"), /^8: .* over a million/],
  ["a bare variable in brackets", `${ENDPOINT}    headers: { a: \${A} }\n`, /^4: .*in quotes/],
  ["a shell's default", `${ENDPOINT}    secret: \${A:-fallback}\n`, /^4: secret: Write a variable as/],
  ["a map for a list", "endpoints:\n  crm: {}\n", /^1: endpoints: Use a list/],
  ["UTF-16", Buffer.from(`\ufeff${ENDPOINT}`, "utf16le"), /is not UTF-8/],
])("a file with %s is refused in plain words", async (_, yaml, pattern) => {
  expect((await mistakesIn(yaml))[0]).toMatch(pattern);
});

test("a file that Windows saved reads the same", async () => {
  const yaml = `${ENDPOINT}    transform: |\n      export default (body) =>\n        ({ body });\n`;
  const saved = await read(`\ufeff${yaml.replaceAll("\n", "\r\n")}`);
  expect(saved.lists.get(ENDPOINTS)![0]!.fields).toEqual((await read(yaml)).lists.get(ENDPOINTS)![0]!.fields);
});
