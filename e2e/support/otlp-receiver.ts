import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import protobuf from "protobufjs";

/** The fields of OTLP's trace request that the tests read. Decoding shares no code with the exporter. */
const REQUEST = protobuf
  .parse(
    `syntax = "proto3";
    message Request { repeated ResourceSpans resources = 1; }
    message ResourceSpans { Resource resource = 1; repeated ScopeSpans scopes = 2; }
    message Resource { repeated Attribute attributes = 1; }
    message ScopeSpans { repeated Span spans = 2; }
    message Span {
      bytes trace_id = 1; bytes span_id = 2; bytes parent_span_id = 4; string name = 5; int32 kind = 6;
      repeated Attribute attributes = 9; Status status = 15;
    }
    message Status { int32 code = 3; }
    message Attribute { string key = 1; Value value = 2; }
    message Value { oneof value { string text = 1; bool flag = 2; int64 whole = 3; double number = 4; } }`,
  )
  .root.lookupType("Request");

const byKey = (attributes) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

function spansIn(body: Buffer) {
  return REQUEST.toObject(REQUEST.decode(body), { longs: Number, arrays: true }).resources.flatMap(
    ({ resource, scopes }) =>
      scopes
        .flatMap(({ spans }) => spans)
        .map((span) => ({
          name: span.name,
          kind: [, "internal", "server", "client"][span.kind],
          traceId: span.traceId.toString("hex"),
          spanId: span.spanId.toString("hex"),
          parentId: span.parentSpanId?.toString("hex") || null,
          isError: span.status?.code === 2,
          attributes: byKey(span.attributes),
          resource: byKey(resource.attributes),
        })),
  );
}

/** Takes traces as OTLP over HTTP, on loopback. */
export async function startOtlpReceiver() {
  const requests: { headers: object; body: Buffer }[] = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = Buffer.concat(await request.toArray());
    if (method !== "POST" || url !== "/v1/traces") return response.writeHead(404).end();
    if (headers["content-type"] !== "application/x-protobuf") return response.writeHead(415).end();
    requests.push({ headers, body });
    response.writeHead(200, { "content-type": "application/x-protobuf" }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    spans: (): any[] => requests.flatMap(({ body }) => spansIn(body)),
    stop: () => void server.close().closeAllConnections(),
  };
}
