import { expect, test } from "vitest";
import { sharedHarness } from "@/e2e/support/pipeline";
import { MINUTE } from "@/lib/base/clock";
import { tellAlerts } from "@/lib/monitoring/alerts/tell-alerts";
import { startTask, stepNextTask } from "./tasks";

const harness = sharedHarness();

async function start(workspaceId: string, subjectId = "") {
  const task = {
    workspaceId,
    kind: "delete_endpoint",
    subjectId,
    total: 3,
    now: harness.clock.now(),
  } as const;
  return startTask(harness.services.db, task);
}
const stepWith = (step, services = harness.services) =>
  stepNextTask(services, { delete_endpoint: step } as any);

test("tasks take turns, show their progress, and go on in another process", async () => {
  const { id, api } = await harness.addWorkspace();
  const first = await start(id, "a");
  harness.clock.advance(1);
  await start(id, "b");
  const taken = [];
  const step = async (_, __, { subjectId }) => {
    harness.clock.advance(2);
    taken.push(subjectId);
    return { done: 1, isFinished: taken.filter((each) => each === subjectId).length === 3 };
  };
  for (let count = 0; count < 3; count++) await stepWith(step);
  expect((await api("GET", `/v1/tasks/${first}`)).body).toMatchObject({
    status: "running",
    done: 2,
    total: 3,
  });

  const restarted = harness.addServices();
  while (await stepWith(step, restarted));
  expect(taken.join("")).toBe("ababab");
  expect((await api("GET", "/v1/tasks")).body.data).toMatchObject(
    Array(2).fill({ status: "completed", done: 3 }),
  );
  expect((await api("GET", "/v1/tasks?unfinished=true")).body.data).toEqual([]);
});

test("two workers never step one task at once", async () => {
  await start((await harness.addWorkspace()).id);
  let other;
  await stepWith(async () => {
    other = await stepWith(() => expect.unreachable(), harness.addServices());
    return { done: 3, isFinished: true };
  });
  expect(other).toBe(false);
});

test("a step that fails leaves nothing, waits, alerts if it goes on, and completes in the end", async () => {
  const { id, api } = await harness.addWorkspace();
  const taskId = await start(id);
  const failing = async (_, transaction) => {
    await transaction.workspace.update({ where: { id }, data: { name: "Half done" } });
    throw new Error("No luck");
  };
  for (let count = 0; count < 5; count++) {
    harness.clock.advance(MINUTE);
    expect(await stepWith(failing)).toBe(true);
  }
  expect(await stepWith(failing)).toBe(false);
  expect((await api("GET", `/v1/tasks/${taskId}`)).body).toMatchObject({ status: "failing", done: 0 });
  expect(await harness.services.db.workspace.count({ where: { name: "Half done" } })).toBe(0);
  await tellAlerts(harness.services);
  expect((await api("GET", "/v1/alerts")).body.data).toMatchObject([
    { kind: "task_failing", subject_id: taskId },
  ]);

  harness.clock.advance(MINUTE);
  await stepWith(async () => ({ done: 3, isFinished: true }));
  expect((await api("GET", `/v1/tasks/${taskId}`)).body.status).toBe("completed");
});
