// Next.js keeps what it knows of a request in several instances of AsyncLocalStorage, here called contexts. Where Node
// builds those on async hooks, each context that has ever been used slows every promise in the process. That came to
// a fifth of the time spent on Meta's POSTs, which never enter Next.js. So contexts are switched off while unused.
import { AsyncLocalStorage } from "node:async_hooks";
import type { ServerResponse } from "node:http";
import { promiseHooks, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** Bridges the gaps in a burst of requests, and covers the callbacks that follow the end of an answer. */
const IDLE_AFTER_MS = 200;
/** Slowing this many promises has cost more than a garbage collection does. */
const PROMISES_BEFORE_COLLECTION = 100_000;

/**
 * True before Node 24, unless it runs with --experimental-async-context-frame (from 22.7), and later only with
 * --no-async-context-frame. A flag can be set in several ways, so this goes by behaviour: only with async hooks does
 * `disable` reach a context that was captured earlier.
 */
export function contextsUseAsyncHooks(): boolean {
  const probe = new AsyncLocalStorage<true>();
  const readCaptured = probe.run(true, () => AsyncLocalStorage.bind(() => probe.getStore()));
  probe.disable();
  return readCaptured() === undefined;
}

function collectGarbage(): void {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc()");
}

/** Counts the things that may still need a context, and calls `onIdle` when there has been none for a moment. */
class Holders {
  private count = 0;
  private readonly idleTimer: NodeJS.Timeout;
  // Some never end: each Prisma transaction leaves the loser of a race behind. Once collected, they cannot run again.
  private readonly registry = new FinalizationRegistry<undefined>(() => this.countDown());

  constructor(onIdle: () => void) {
    this.idleTimer = setTimeout(() => this.count === 0 && onIdle(), IDLE_AFTER_MS).unref();
  }

  add(holder: object): void {
    this.count++;
    this.registry.register(holder, undefined, holder);
  }

  remove(holder: object): void {
    if (this.registry.unregister(holder)) this.countDown();
  }

  restartIdleTimer(): void {
    this.idleTimer.refresh();
  }

  private countDown(): void {
    if (--this.count === 0) this.restartIdleTimer();
  }
}

/**
 * Keeps the contexts on while an answer is open, or while an `await` or `then` that was reached in a context is still
 * waiting, however long after its request. Otherwise they are off until their next use. A plain callback, which no
 * promise waits for, does not keep them on: connection pools leave such timers behind after every request.
 *
 * Call this before Next.js is loaded, since that takes its class from the global. Pass each of its responses to the
 * function that this gives.
 */
export function switchOffIdleContexts(): (response: ServerResponse) => void {
  // Set inside any of the others, so that one look tells whether a new promise has a context.
  const inAnyContext = new AsyncLocalStorage<true>();
  const contexts: AsyncLocalStorage<unknown>[] = [inAnyContext];
  let stopWatching: ReturnType<typeof promiseHooks.createHook> | undefined;

  const holders = new Holders(() => {
    for (const context of contexts) context.disable();
    stopWatching?.();
    stopWatching = undefined;
  });

  function watchPromises(): void {
    if (stopWatching) return;
    holders.restartIdleTimer();
    let slowed = 0;
    let collectAt = PROMISES_BEFORE_COLLECTION;
    stopWatching = promiseHooks.createHook({
      init(promise, parent: Promise<unknown> | undefined) {
        if (inAnyContext.getStore()) {
          // `await` and `then` make a promise with a parent. One without has no code waiting to run.
          if (parent) holders.add(promise);
        } else if (++slowed === collectAt) {
          // Only a full collection finds the holders that will never end, and V8 can go 30,000 POSTs without one.
          // If the holders turn out to be alive, the next try comes much later.
          collectAt *= 10;
          setImmediate(collectGarbage);
        }
      },
      settled: (promise) => holders.remove(promise),
    });
  }

  class WatchedContext<Store> extends AsyncLocalStorage<Store> {
    constructor() {
      super();
      contexts.push(this);
    }

    override run<Result, Args extends unknown[]>(
      store: Store,
      work: (...args: Args) => Result,
      ...args: Args
    ): Result {
      watchPromises();
      return inAnyContext.run(true, () => super.run(store, work, ...args));
    }

    override enterWith(store: Store): void {
      watchPromises();
      inAnyContext.enterWith(true);
      super.enterWith(store);
    }
  }
  Object.assign(globalThis, { AsyncLocalStorage: WatchedContext });

  return (response) => {
    holders.add(response);
    response.once("close", () => holders.remove(response));
  };
}
