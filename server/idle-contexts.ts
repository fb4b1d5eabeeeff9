import { AsyncLocalStorage } from "node:async_hooks";

/** Covers what a request still does after its answer has gone. */
const IDLE_AFTER_MS = 200;

/**
 * Switches Next.js's request contexts off while it has no request. Before Node 24, each context that has ever been
 * used taxes every promise in the process, which came to a fifth of ingest's time. Its next use switches one on again.
 * Call this before Next.js is loaded, and pass each of its requests to the function that it gives.
 */
export function restIdleContexts(): (request: Promise<unknown>) => void {
  const contexts: AsyncLocalStorage<unknown>[] = [];
  class TrackedContext extends AsyncLocalStorage<unknown> {
    constructor() {
      super();
      contexts.push(this);
    }
  }
  Object.assign(globalThis, { AsyncLocalStorage: TrackedContext });

  let requests = 0;
  const timer = setTimeout(() => {
    if (requests === 0) for (const context of contexts) context.disable();
  }, IDLE_AFTER_MS).unref();
  return (request) => {
    requests++;
    void request.finally(() => {
      requests--;
      timer.refresh();
    });
  };
}
