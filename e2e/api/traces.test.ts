import { expect, onTestFinished, test } from "vitest";
import { textMessage } from "@/e2e/support/meta-bodies";
import { startOtlpReceiver } from "@/e2e/support/otlp-receiver";
import { startProduct } from "@/e2e/support/product";
import { startReceiver } from "@/e2e/support/receiver";

test("one trace runs from Meta's POST to each attempt, across processes, and names nobody", async () => {
  const [collector, receiver] = [await startOtlpReceiver(), await startReceiver()];
  onTestFinished(collector.stop);
  onTestFinished(receiver.stop);
  const product = await startProduct({
    env: {
      OTEL_EXPORTER_OTLP_ENDPOINT: `${collector.url}/`,
      OTEL_EXPORTER_OTLP_HEADERS: "x-team=ours",
      OTEL_SERVICE_NAME: "gateway",
      POSTERN_RETRY_SCHEDULE: "250ms",
    },
  });
  onTestFinished(async () => void (await product.stop()));
  const source = await product.addSource();
  receiver.onEvent = () => ({ status: receiver.arrivals.length === 1 ? 500 : 200, body: "a-quoted-text" });
  await product.api("POST", "/v1/webhooks", {
    url: `${receiver.url}/a-secret-path`,
    event_types: ["message.inbound"],
  });

  await product.ingest(
    source,
    textMessage({ from: "15557654321", id: "wamid.TRACED", text: "a-private-text" }),
  );
  await expect.poll(() => receiver.arrivals).toHaveLength(2);
  await product.api("GET", "/v1/events?wa_id=15557654321");
  await product.ingest({ id: "15557654321", secret: "" }, "{}");
  // A stop sends what is left.
  await product.stop();

  const [post, refused] = collector.spans().filter(({ kind }) => kind === "server");
  expect(post).toMatchObject({
    parentId: null,
    attributes: { "postern.source.id": source.id, "http.response.status_code": 200 },
    resource: { "service.name": "gateway", "process.title": "postern web" },
  });
  expect(refused.attributes["http.response.status_code"]).toBe(404);
  const attempts = collector.spans().filter(({ kind }) => kind === "client");
  expect(attempts).toMatchObject(
    receiver.arrivals.map(({ json, headers }, index) => ({
      traceId: post.traceId,
      parentId: post.spanId,
      isError: index === 0,
      attributes: {
        "postern.event.id": json.id,
        "postern.delivery.id": headers["x-whabuzz-delivery-id"],
        "postern.attempt": index + 1,
        "http.response.status_code": [500, 200][index],
      },
      resource: { "process.title": "postern worker" },
    })),
  );
  expect(receiver.arrivals.map(({ headers }) => headers.traceparent)).toEqual(
    attempts.map(({ spanId }) => `00-${post.traceId}-${spanId}-01`),
  );
  expect(collector.spans()).toHaveLength(4);
  for (const { headers, body } of collector.requests) {
    expect(headers).toMatchObject({ "x-team": "ours" });
    expect(body.toString("latin1")).not.toMatch(
      /15557654321|wamid|a-private-text|a-quoted-text|a-secret-path/,
    );
  }
});
