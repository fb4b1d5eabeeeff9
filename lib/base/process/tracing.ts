import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import type { Attributes } from "@opentelemetry/api";
import type { SpanExporter } from "@opentelemetry/sdk-trace-base";
import type { Logger } from "@/lib/base/config/logger";
import { version } from "@/lib/base/config/package";

// A span's parent is always handed over as a `traceparent`, and nothing is registered with OpenTelemetry's globals.
// So no AsyncLocalStorage slows Meta's path, and Next.js sends no spans of its own, whose URLs can name a person.

export interface OpenSpan {
  /** Names this span as a parent, in the form of W3C's header. */
  traceparent: string;
  /** Attributes hold no content and no person's id. A span that is never ended is not sent. */
  end(attributes: Attributes, errorType?: string): void;
}

export interface Tracing {
  start(name: string, kind: "SERVER" | "CLIENT", traceparent?: string | null): OpenSpan;
  /** Sends the spans that are left. */
  close(): Promise<void>;
}

/** The SDK is imported here, so that a process without traces never loads it. It reads the other OTEL_ variables itself. */
export async function startTracing(url: string, log: Logger): Promise<Tracing> {
  const [api, sdk, resources, otlp] = await Promise.all([
    import("@opentelemetry/api"),
    import("@opentelemetry/sdk-trace-base"),
    import("@opentelemetry/resources"),
    import("@opentelemetry/exporter-trace-otlp-proto"),
  ]);
  const sender = new otlp.OTLPTraceExporter({ url });
  const exporter: SpanExporter = {
    export: (spans, done) =>
      sender.export(spans, (result) => {
        if (result.error) log.warn({ err: result.error, spans: spans.length }, "Spans could not be exported");
        done(result);
      }),
    shutdown: () => sender.shutdown(),
  };
  const own = resources.resourceFromAttributes({
    "service.name": "postern",
    "service.version": version,
    "service.instance.id": randomUUID(),
    "host.name": hostname(),
    "process.title": process.title,
  });
  const provider = new sdk.BasicTracerProvider({
    resource: resources
      .defaultResource()
      .merge(own)
      .merge(resources.detectResources({ detectors: [resources.envDetector] })),
    spanProcessors: [new sdk.BatchSpanProcessor(exporter)],
  });
  const tracer = provider.getTracer("postern", version);

  return {
    start(name, kind, parent) {
      const [, traceId, spanId, flags] = parent?.split("-") ?? [];
      const context =
        traceId && spanId
          ? api.trace.setSpanContext(api.ROOT_CONTEXT, {
              traceId,
              spanId,
              traceFlags: Number(`0x${flags}`),
              isRemote: true,
            })
          : api.ROOT_CONTEXT;
      const span = tracer.startSpan(name, { kind: api.SpanKind[kind] }, context);
      const ids = span.spanContext();
      return {
        traceparent: `00-${ids.traceId}-${ids.spanId}-${ids.traceFlags.toString(16).padStart(2, "0")}`,
        end(attributes, errorType) {
          if (errorType)
            span.setAttribute("error.type", errorType).setStatus({ code: api.SpanStatusCode.ERROR });
          span.setAttributes(attributes).end();
        },
      };
    },
    // A failure has been logged by the exporter.
    close: () => provider.shutdown().catch(() => undefined),
  };
}
