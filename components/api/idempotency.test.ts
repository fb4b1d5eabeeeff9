import { afterEach, expect, it, vi } from "vitest";
import { ApiError } from "./api-error";
import { forgetLostRequests, sendOnce } from "./idempotency";

const LOST = new ApiError(0, "unavailable", "");

async function keyOf(content: string, error?: Error) {
  let used = "";
  await sendOnce(content, async (key) => {
    used = key;
    if (error) throw error;
  }).catch(() => undefined);
  return used;
}

afterEach(() => {
  vi.useRealTimers();
  forgetLostRequests();
});

it.each([
  ["no answer", LOST, true],
  ["an answer that was cut off", new TypeError("network error"), true],
  ["an ended login", new ApiError(401, "unauthorized", ""), true],
  ["a first try that still runs", new ApiError(409, "conflict", "", { reason: "in_progress" }), true],
  ["a first try that was cut off", new ApiError(409, "conflict", "", { reason: "outcome_unknown" }), false],
  ["a stored failure", new ApiError(503, "unavailable", "", {}, true), false],
  ["a refusal", new ApiError(409, "limit_reached", ""), false],
  ["Meta's refusal", new ApiError(502, "meta_error", ""), false],
  ["success", undefined, false],
])("after %s (%s), the next try keeps the key: %s", async (_, error, isKept) => {
  expect((await keyOf("add", error)) === (await keyOf("add"))).toBe(isKept);
});

it("uses a new key for other content, after another change, and after an hour", async () => {
  vi.useFakeTimers();
  const keys = [await keyOf("add", LOST), await keyOf("other", LOST)];
  forgetLostRequests();
  keys.push(await keyOf("add", LOST));
  vi.advanceTimersByTime(3_600_000);
  keys.push(await keyOf("add"));
  expect(new Set(keys).size).toBe(4);
});

it("joins a request that is under way", async () => {
  const send = vi.fn(async () => "made");
  expect(await Promise.all([sendOnce("add", send), sendOnce("add", send)])).toEqual(["made", "made"]);
  expect(send).toHaveBeenCalledOnce();
});
