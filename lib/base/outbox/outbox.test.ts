import { randomUUID } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { performDue } from "@/e2e/support/outbox";
import { sharedHarness } from "@/e2e/support/pipeline";
import { after, HOUR, MINUTE } from "@/lib/base/clock";
import { addEffects, hurryLine, performNext, startOutbox, type EffectKind } from "./outbox";

const harness = sharedHarness();

/** A kind of the test's own, which notes each try as `subject attempt`. */
function kindThat(act: (effect: any, stopped: AbortSignal) => any = () => undefined, atOnce = 4) {
  const tries: string[] = [];
  const kind: EffectKind = {
    name: randomUUID(),
    atOnce,
    perform(_, effect, stopped) {
      tries.push(`${effect.subjectId} ${effect.attempt}`);
      return act(effect, stopped);
    },
  };
  const effectsOf = (subjects: string[], line?: string) =>
    subjects.map((subjectId) => ({ workspaceId: null, subjectId, line, dueAt: harness.clock.now() }));
  const where = { kind: kind.name };
  return {
    kind,
    tries,
    where,
    effectsOf,
    add: (subjects: string[], line?: string) =>
      addEffects(harness.services.db, kind.name, effectsOf(subjects, line)),
    run: () => performDue(harness.services, kind),
    left: () => harness.services.db.effect.count({ where }),
  };
}

function gate() {
  let open!: () => void;
  const opened = new Promise<undefined>((resolve) => (open = () => resolve(undefined)));
  return { open, opened };
}

test("an effect happens only if its cause commits, and is then gone", async () => {
  const { kind, tries, effectsOf, run, left } = kindThat();
  const { db, hotSql } = harness.services;
  const undone = db.$transaction(async (transaction) => {
    await addEffects(transaction, kind.name, effectsOf(["undone"]));
    throw new Error("Rolled back");
  });
  await expect(undone).rejects.toThrow("Rolled back");
  await hotSql.transaction((transaction) =>
    addEffects(transaction, kind.name, effectsOf(['a "quoted" one'])),
  );
  await run();
  expect([tries, await left()]).toEqual([['a "quoted" one 1'], 0]);
});

test("one that throws, even before its first await, is tried again after a wait", async () => {
  const { tries, add, run } = kindThat(({ attempt }) => {
    if (attempt === 1) throw new Error("A bug");
  });
  await add(["a"]);
  await run();
  harness.clock.advance(MINUTE);
  await run();
  expect(tries).toEqual(["a 1", "a 2"]);
});

test("a line waits behind its front, other lines do not, and it can be hurried", async () => {
  const inAnHour = after(harness.clock.now(), HOUR);
  const { kind, tries, where, add, run } = kindThat(({ subjectId, attempt }) =>
    subjectId === "a1" && attempt === 1 ? { retryAt: inAnHour } : undefined,
  );
  const { db } = harness.services;
  await add(["a1", "a2"], "a");
  await add(["b1", "b2"], "b");
  await run();
  expect(await db.effect.count({ where: { ...where, dueAt: inAnHour } })).toBe(2);
  await add(["a3"], "a");
  await run();
  expect(tries).toEqual(["a1 1", "b1 1", "b2 1"]);
  await hurryLine(db, kind.name, "a", harness.clock.now());
  await run();
  expect(tries.slice(3)).toEqual(["a1 2", "a2 1", "a3 1"]);
});

test("a lease that has run out is taken over, and its old holder changes nothing", async () => {
  const slow = gate();
  const { kind, tries, where, add, run, left } = kindThat(({ attempt }) =>
    attempt === 1 ? slow.opened : { retryAt: after(harness.clock.now(), HOUR) },
  );
  await add(["a"]);
  const first = performNext(harness.services, kind);
  await expect.poll(() => tries).toEqual(["a 1"]);
  expect(await performNext(harness.services, kind)).toBe(false);
  await harness.services.db.effect.updateMany({ where, data: { leasedUntil: new Date(0) } });
  await run();
  slow.open();
  await first;
  expect([tries, await left()]).toEqual([["a 1", "a 2"], 1]);
});

test("several processes perform each effect once, and each line in order", async () => {
  const { kind, tries, add, left } = kindThat();
  const numbered = (line: string) => Array.from({ length: 12 }, (_, number) => `${line}${number}`);
  for (const line of "abc") await add(numbered(line), line);
  for (const services of [harness.services, harness.addServices()])
    onTestFinished(startOutbox(services, [kind]).stop);
  await expect.poll(left).toBe(0);
  for (const line of "abc")
    expect(tries.filter((tried) => tried.startsWith(line))).toEqual(
      numbered(line).map((name) => `${name} 1`),
    );
});

test("a kind that hangs keeps to its places and delays no other, and a stop waits for it", async () => {
  const hanging = kindThat(
    (_, stopped) => new Promise((end) => stopped.addEventListener("abort", () => end(undefined))),
    2,
  );
  const quick = kindThat();
  await hanging.add(["a", "b", "c"]);
  const outbox = startOutbox(harness.services, [hanging.kind, quick.kind]);
  await expect.poll(() => hanging.tries).toHaveLength(2);
  await quick.add(["d"]);
  await expect.poll(quick.left).toBe(0);
  await outbox.stop();
  expect([hanging.tries.length, await hanging.left()]).toEqual([2, 1]);
});
