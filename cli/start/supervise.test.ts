import { expect, test } from "vitest";
import { withThreadPool } from "./supervise";

test.each([
  [undefined, "32"],
  ["", "32"],
  ["8", "8"],
])("with UV_THREADPOOL_SIZE %j a process gets %s threads", (given, size) => {
  expect(withThreadPool({ PORT: "1", UV_THREADPOOL_SIZE: given })).toEqual({
    PORT: "1",
    UV_THREADPOOL_SIZE: size,
  });
});
