import { expect, onTestFinished, test, vi } from "vitest";
import { createLogger } from "./logger";

test("one error is logged ten times a minute, and the rest are counted", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const lines: any[] = [];
  const log = createLogger("info", { write: (line) => lines.push(JSON.parse(line)) });
  const failure = (code: string) => Object.assign(new Error("No space left on device"), { code });

  for (let id = 0; id < 14_000; id++) log.child({ id }).error({ err: failure("53100") }, "A commit failed");
  log.error({ err: failure("57014") }, "A commit failed");
  for (let id = 0; id < 20; id++) log.warn({ id }, "The circuit opened");
  expect(lines.splice(0)).toHaveLength(10 + 1 + 20);

  vi.advanceTimersByTime(60_000);
  log.error({ err: failure("53100") }, "A commit failed");
  expect(lines.map(({ unlogged }) => unlogged)).toEqual([13_990, undefined]);
});
