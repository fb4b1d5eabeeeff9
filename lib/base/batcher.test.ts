import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Batcher } from "./batcher";

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] }));
afterEach(() => void vi.useRealTimers());

/** A batcher whose groups each take `groupMs`. It has just ended a group of one, and begun one of `size`. */
async function beginGroupOf(size, { groupMs = 10, maxWeight = Infinity } = {}) {
  const sizes = [];
  const batcher = new Batcher({
    maxWeight,
    weigh: () => 1,
    async run(items) {
      sizes.push(items.length);
      await new Promise((resolve) => setTimeout(resolve, groupMs));
      return items.map((value) => ({ status: "fulfilled", value }));
    },
  });
  const add = (count) => Promise.all(Array.from({ length: count }, (_, index) => batcher.add(index)));
  add(1);
  const answers = add(size);
  await vi.advanceTimersByTimeAsync(groupMs);
  return { sizes, add, answers };
}

test("what waits behind a small group starts as soon as that ends", async () => {
  const { sizes, add } = await beginGroupOf(5);
  add(2);
  await vi.advanceTimersByTimeAsync(10);
  expect(sizes).toEqual([1, 5, 2]);
});

test("a large group is answered at once, and the next starts when as many more have come", async () => {
  const { sizes, add, answers } = await beginGroupOf(30);
  add(2);
  await vi.advanceTimersByTimeAsync(10);
  expect(await answers).toEqual([...Array(30).keys()]);
  add(29);
  await vi.advanceTimersByTimeAsync(0);
  expect(sizes).toEqual([1, 30]);
  add(1);
  await vi.advanceTimersByTimeAsync(0);
  expect(sizes).toEqual([1, 30, 32]);
});

test.each([
  [10, 10],
  [3000, 20],
])("if they do not come after a group of %i ms, it starts in %i", async (groupMs, waitMs) => {
  const { sizes, add } = await beginGroupOf(30, { groupMs });
  add(2);
  await vi.advanceTimersByTimeAsync(groupMs + waitMs - 1);
  expect(sizes).toEqual([1, 30]);
  await vi.advanceTimersByTimeAsync(1);
  expect(sizes).toEqual([1, 30, 2]);
});

test("what did not fit in a group does not wait for more", async () => {
  const { sizes } = await beginGroupOf(40, { maxWeight: 30 });
  await vi.advanceTimersByTimeAsync(10);
  expect(sizes).toEqual([1, 30, 10]);
});
