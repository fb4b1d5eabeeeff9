import { expect, onTestFinished, test, vi } from "vitest";
import { hasStoppedTicking } from "./circuit";
import { nextAttemptAt } from "./retry-ladder";

test.each(["Sun, 06 Dec 2026 08:49:37 GMT", "Sunday, 06-Dec-26 08:49:37 GMT", "Sun Dec  6 08:49:37 2026"])(
  "Retry-After: %s is read as GMT, wherever Postern runs",
  (date) => {
    vi.stubEnv("TZ", "Asia/Tokyo");
    onTestFinished(() => void vi.unstubAllEnvs());
    const answer = { httpStatus: 503, headers: { "retry-after": date }, durationMs: 0 };
    const attempt = { number: 1, startedAt: new Date("2026-12-06T08:30:00Z"), answer };
    expect(nextAttemptAt({ waits: [1000] } as any, attempt, new Date("2027-01-01"))).toEqual(
      new Date("2026-12-06T08:49:37Z"),
    );
  },
);

test("a tick that is late by half of a short horizon has stopped, so that nothing is buried unprobed", () => {
  const circuit = { consecutiveFailures: 5, circuitOpenedAt: new Date(0), nextProbeAt: new Date(0) };
  const isStoppedAfter = (lateMs: number, horizonMs: number) =>
    hasStoppedTicking(circuit, new Date(lateMs), { waits: [300], circuitTickMs: 300, horizonMs });
  expect([isStoppedAfter(1500, 2000), isStoppedAfter(500, 2000), isStoppedAfter(1500, 86_400_000)]).toEqual([
    true,
    false,
    false,
  ]);
});
