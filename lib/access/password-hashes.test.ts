import { createHook } from "node:async_hooks";
import { expect, test } from "vitest";
import { hashPassword, isPassword } from "./password-hashes";

test("a burst of sign-ins is hashed four at a time", async () => {
  const hash = await hashPassword("right");
  const running = new Set();
  let most = 0;
  const hook = createHook({
    init(id, type) {
      if (type === "SCRYPTREQUEST") most = Math.max(most, running.add(id).size);
    },
    before: (id) => void running.delete(id),
  }).enable();
  const typed = ["right", "a", "b", "c", "d", "right"];
  const verdicts = await Promise.all(typed.map((password) => isPassword(password, hash)));
  hook.disable();
  expect(verdicts).toEqual([true, false, false, false, false, true]);
  expect(most).toBe(4);
});
