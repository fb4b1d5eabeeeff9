import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { z } from "zod";
import { callApi, checker } from "@/e2e/support/harness";
import { textMessage } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { MAX_API_BODY_BYTES } from "@/lib/api/parse-input";
import { OPERATIONS } from "@/lib/api/routes/operations";
import { packageRoot } from "@/lib/base/config/package";
import { EVENT_TYPES } from "@/lib/whatsapp/catalogue";

const harness = sharedHarness({ queue: "PostgreSQL" });
const served = () => callApi(harness.services, "GET", "/v1/openapi.json");

test("docs/openapi.json is what the API serves", async () => {
  const isFresh = readFileSync(`${packageRoot}/docs/openapi.json`, "utf8") === (await served()).text;
  expect(isFresh, 'docs/openapi.json is stale. Run "npm run openapi".').toBe(true);
});

test("every operation is there under an id of its own, and every reference resolves", async () => {
  const { body: document, text } = await served();
  const ids = Object.values<any>(document.paths).flatMap((item) =>
    Object.values<any>(item).map(({ operationId }) => operationId),
  );
  expect(ids.toSorted()).toEqual(
    [...new Set([...OPERATIONS.map(({ id }) => id), "answerHandshake", "receiveFromMeta"])].sort(),
  );
  for (const [, reference] of text.matchAll(/"\$ref": "#\/(.*?)"/g))
    expect(document).toHaveProperty(reference!.split("/"));
});

test.each([
  ["a body that is not JSON", "PATCH", "/v1/settings", "{", {}, 400],
  ["a body that is too large", "PATCH", "/v1/settings", " ".repeat(MAX_API_BODY_BYTES + 1), {}, 413],
  ["a body where none is taken", "POST", "/v1/inbox/rebuild", { now: true }, {}, 422],
  ["a used Idempotency-Key", "POST", "/v1/url-checks", { urls: [] }, { "idempotency-key": "used" }, 409],
])("the refusal of %s is listed under its own status", async (_, method, path, body, headers, status) => {
  const { api } = await harness.addWorkspace();
  await api("POST", "/v1/api-keys", { name: "Key", scope: "read" }, { "idempotency-key": "used" });
  expect((await api(method, path, body, headers)).status).toBe(status);
  expect((await served()).body.paths[path][method.toLowerCase()].responses).toHaveProperty([status]);
});

test("every operation that takes `expected` lists the conflict that it can end in", async () => {
  const { paths } = (await served()).body;
  const guarded = OPERATIONS.filter(({ body }) => body instanceof z.ZodObject && "expected" in body.shape);
  expect(guarded.map(({ id }) => id)).toContain("updateEndpoint");
  for (const { id, method, path } of guarded)
    expect.soft(paths[path][method.toLowerCase()].responses, id).toHaveProperty([409]);
});

test("a file is listed as having any type, whole or in part", async () => {
  const { responses } = (await served()).body.paths["/v1/media/{id}"].get;
  for (const status of [200, 206, 416]) expect(responses[status].content).toHaveProperty(["*/*"]);
});

test("every event type is a webhook whose example fits its schema", async () => {
  const { webhooks } = (await served()).body;
  for (const { name } of EVENT_TYPES) {
    const { example } = webhooks[name].post.requestBody.content["application/json"];
    expect(example.type).toBe(name);
    checker.checkWebhook(example);
  }
});

test("an answer that differs from the document fails the test that got it", async () => {
  const check = (path: string, body: object, status = 200) =>
    checker.checkResponse(new Request(`https://postern.test${path}`), Response.json(body, { status }));
  await expect(check("/v1/sources", { data: [{ id: 1 }], next_cursor: null })).rejects.toThrow("differs");
  await expect(check("/v1/sources", { error: "text" }, 503)).rejects.toThrow("differs");
  await expect(check("/v1/sources", { data: [], next_cursor: null }, 201)).rejects.toThrow("not in OpenAPI");
});

test("the generated, typed client follows an event to a receiver, which gets what the document promises", async () => {
  const { client, addReceiver, post, deliveryThat } = await openPipeline(harness);
  const receiver = await addReceiver();
  const endpoint = await client.POST("/v1/webhooks", {
    body: { url: receiver.url, event_types: ["message.*"] },
    params: { header: { "Idempotency-Key": "first endpoint" } },
  });
  await post(textMessage());
  await deliveryThat({ status: "succeeded" });

  const deliveries = await client.GET("/v1/webhook-deliveries", {
    params: { query: { endpoint_id: [endpoint.data!.id], status: ["succeeded", "dead"] } },
  });
  const event = await client.GET("/v1/events/{id}", {
    params: { path: { id: deliveries.data!.data[0]!.event_id } },
  });
  expect(event.data).toMatchObject({ type: "message.inbound", seq: 1 });

  const { webhooks, components } = (await served()).body;
  const arrivals = [...receiver.pings, ...receiver.arrivals];
  expect(arrivals).toHaveLength(2);
  for (const { json: payload, headers } of arrivals) {
    checker.checkWebhook(payload);
    for (const { $ref } of webhooks[payload.type].post.parameters) {
      expect(headers).toHaveProperty(components.parameters[$ref.split("/").at(-1)].name.toLowerCase());
    }
  }
});
