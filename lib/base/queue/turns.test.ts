import { randomUUID } from "node:crypto";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startHarness } from "@/e2e/support/harness";
import { QUEUE_BACKENDS } from "@/e2e/support/pipeline";
import { startRedis } from "@/e2e/support/redis";
import { MINUTE } from "@/lib/base/clock";
import { Turns } from "./turns";
import { Wakeups } from "./wakeups";

describe.each(QUEUE_BACKENDS)("on %s", (backend) => {
  test("a quiet workspace's job overtakes all but the start of another's burst, and a late one does not", async () => {
    const redis = backend === "Redis" ? await startRedis() : undefined;
    const harness = await startHarness({ env: { REDIS_URL: redis?.url } });
    onTestFinished(() => harness.stop().then(() => redis?.stop()));
    const { queues, log } = harness.services;
    let time = Date.now();
    const wakeups = new Wakeups(queues, { now: () => new Date(time) }, log);
    const added = vi.spyOn(queues, "add");
    const wake = async (endpointIds: string[]) => {
      const workspaceId = randomUUID();
      added.mockClear();
      for (const endpointId of endpointIds) wakeups.wake({ workspaceId, endpointId });
      await expect
        .poll(() => added.mock.settledResults.filter(({ type }) => type === "fulfilled"))
        .toHaveLength(endpointIds.length);
    };
    await wake(Array.from({ length: 80 }, (_, index) => `busy-${index}`));
    await wake(["quiet"]);
    time += MINUTE;
    await wake(["late"]);

    const order = [];
    harness.onStop(queues.work("endpoints", 1, async ({ endpointId }) => void order.push(endpointId)).stop);
    await expect.poll(() => order).toHaveLength(82);
    expect([order.indexOf("quiet"), order.indexOf("late")]).toEqual([8, 81]);
  });
});

test("a workspace's adds go one at a time, past one that fails, and hold up no other's", async () => {
  const turns = new Turns();
  const started = [];
  let fail;
  const first = turns.take("a", () => new Promise((_, reject) => (fail = reject)));
  const second = turns.take("a", async () => void started.push("a"));
  await turns.take("b", async () => void started.push("b"));
  expect(started).toEqual(["b"]);
  fail(new Error("The queue is down"));
  await expect(first).rejects.toThrow("down");
  await second;
  expect(started).toEqual(["b", "a"]);
});

test("within a workspace, an endpoint that is woken again goes behind those that still wait", () => {
  const turns = new Turns();
  const now = new Date();
  const priorityOf = (index: number) =>
    turns.priorityOf({ workspaceId: "w", endpointId: String(index) }, now);
  const waiting = Array.from({ length: 100 }, (_, index) => priorityOf(index));
  expect(priorityOf(0)).toBeGreaterThanOrEqual(Math.max(...waiting));
});
