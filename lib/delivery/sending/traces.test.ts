import { expect, onTestFinished, test, vi } from "vitest";
import { textMessage } from "@/e2e/support/meta-bodies";
import { startOtlpReceiver } from "@/e2e/support/otlp-receiver";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { startTracing } from "@/lib/base/process/tracing";

// With no worker, so that each attempt is a replay that the test asks for.
const harness = sharedHarness();

async function traced(path = "/v1/traces") {
  const collector = await startOtlpReceiver();
  onTestFinished(collector.stop);
  const warn = vi.fn();
  const tracing = await startTracing(collector.url + path, { warn } as never);
  harness.services.tracing = tracing;
  onTestFinished(() => void (harness.services.tracing = undefined));
  return { warn, spans: () => tracing.close().then(collector.spans) };
}

async function openScene(options = {}) {
  const pipeline = await openPipeline(harness);
  const { receiver } = await pipeline.addEndpoint(options);
  return {
    ...pipeline,
    async attempt() {
      const [{ id }] = await pipeline.deliveries();
      const { body } = await pipeline.api("POST", `/v1/webhook-deliveries/${id}/replay`);
      return {
        sent: receiver.arrivals.at(-1)?.headers.traceparent,
        shown: body.attempts[0].request_headers.traceparent,
      };
    },
  };
}

test("while traces are off, nothing is stored or sent, and such an event's attempt later starts a trace", async () => {
  const scene = await openScene();
  await scene.post(textMessage());
  expect(await harness.services.db.event.findMany({ where: { workspaceId: scene.id } })).toMatchObject([
    { traceparent: null },
  ]);
  expect(await scene.attempt()).toEqual({ sent: undefined, shown: undefined });

  const { spans } = await traced();
  const { sent, shown } = await scene.attempt();
  const [span] = await spans();
  expect(span.parentId).toBeNull();
  expect([sent, shown]).toEqual(Array(2).fill(`00-${span.traceId}-${span.spanId}-01`));
});

test("POSTs that commit together keep their own traces, and a replay joins its event's", async () => {
  const [scene, { spans }] = [await openScene(), await traced()];
  await Promise.all([1, 2, 3].map(() => scene.post(textMessage())));
  await scene.attempt();
  const [first, second, third, attempt] = await spans();
  const events = await harness.services.db.event.findMany({
    where: { workspaceId: scene.id },
    orderBy: { seq: "asc" },
  });
  expect(events.map(({ traceparent }) => traceparent).sort()).toEqual(
    [first, second, third].map(({ traceId, spanId }) => `00-${traceId}-${spanId}-01`).sort(),
  );
  expect(events[2].traceparent).toBe(`00-${attempt.traceId}-${attempt.parentId}-01`);
});

test("a POST that is not sampled has no sampled attempts", async () => {
  const scene = await openScene();
  vi.stubEnv("OTEL_TRACES_SAMPLER", "parentbased_always_off");
  await traced().finally(vi.unstubAllEnvs);
  await scene.post(textMessage());
  const { spans } = await traced();
  expect((await scene.attempt()).sent).toMatch(/^00-\w{32}-\w{16}-00$/);
  expect(await spans()).toEqual([]);
});

test("an endpoint's own traceparent wins, and a collector that refuses is only logged", async () => {
  const [scene, { spans, warn }] = [
    await openScene({ headers: { TraceParent: "ours" } }),
    await traced("/elsewhere"),
  ];
  expect(await scene.post(textMessage())).toBe(200);
  expect((await scene.attempt()).sent).toBe("ours");
  expect(await spans()).toEqual([]);
  expect(warn).toHaveBeenCalledWith(expect.objectContaining({ spans: 2 }), "Spans could not be exported");
});
