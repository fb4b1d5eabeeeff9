import { expect, onTestFinished, test, vi } from "vitest";
import { restIdleContexts } from "./idle-contexts";

test("a context lasts as long as its request, rests afterwards, and works again for the next", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const track = restIdleContexts();
  const context = new (globalThis as any).AsyncLocalStorage();
  const disable = vi.spyOn(context, "disable");

  for (const name of ["first", "second"]) {
    let end;
    const ended = new Promise((resolve) => (end = resolve));
    const request = context.run(name, () => ended.then(() => context.getStore()));
    track(request);
    track(Promise.resolve());
    await vi.advanceTimersByTimeAsync(60_000);
    expect(disable).not.toHaveBeenCalled();

    end();
    expect(await request).toBe(name);
    await vi.advanceTimersByTimeAsync(1000);
    expect(disable).toHaveBeenCalledOnce();
    disable.mockClear();
  }
});
