import { once } from "node:events";
import { Agent, createServer, get } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { setImmediate as nextTurn } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { contextsUseAsyncHooks, switchOffIdleContexts } from "./idle-contexts";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}

/** A server that, like Next.js, runs each request in a context made from the global. It holds the request's path. */
async function start(handle) {
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  vi.stubGlobal("AsyncLocalStorage", undefined);
  const keepContextsFor = switchOffIdleContexts();
  const context = new globalThis.AsyncLocalStorage();
  const disable = vi.spyOn(context, "disable");
  const closed = [];
  const server = createServer((request, response) => {
    keepContextsFor(response);
    response.once("close", () => closed.push(request.url));
    context.run(request.url, handle, response, () => context.getStore());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  const agent = new Agent({ keepAlive: true });

  /** Lets time pass, and says whether the contexts were switched off meanwhile. */
  async function switchesOffWithin(ms = 3_600_000) {
    await nextTurn();
    disable.mockClear();
    vi.advanceTimersByTime(ms);
    return disable.mock.calls.length > 0;
  }
  async function untilClosed(path) {
    while (!closed.includes(path)) await nextTurn();
  }
  const send = (path) => get({ host: "127.0.0.1", port, path, agent }).on("error", () => {});
  const answerTo = async (request) => text((await once(request, "response"))[0]);

  onTestFinished(async () => {
    agent.destroy();
    server.close().closeAllConnections();
    await switchesOffWithin();
    vi.useRealTimers();
    vi.unstubAllGlobals();
  });
  return { server, port, context, send, answerTo, untilClosed, switchesOffWithin };
}

test("contexts use async hooks before Node 24", () => {
  expect(contextsUseAsyncHooks()).toBe(parseInt(process.versions.node) < 24);
});

describe("a request keeps its context", () => {
  test("when it is slow, and quicker ones come and go", async () => {
    const slow = gate();
    const { server, send, answerTo, untilClosed, switchesOffWithin } = await start(async (response, read) => {
      if (read() === "/slow") await slow.opened;
      response.end(read());
    });
    const slowAnswer = answerTo(send("/slow"));
    await once(server, "request");
    for (const path of ["/a", "/b"]) {
      expect(await answerTo(send(path))).toBe(path);
      await untilClosed(path);
      expect(await switchesOffWithin()).toBe(false);
    }
    slow.open();
    expect(await slowAnswer).toBe("/slow");
    await untilClosed("/slow");
    expect(await switchesOffWithin()).toBe(true);
  });

  test("while plain callbacks stream its answer", async () => {
    let isLast = false;
    const { send, switchesOffWithin } = await start((response, read) => {
      const writing = setInterval(
        () => (isLast ? response.end(`${read()}`) : response.write(`${read()}`)),
        1,
      );
      response.once("close", () => clearInterval(writing));
    });
    const [answer] = await once(send("/stream"), "response");
    expect(await switchesOffWithin()).toBe(false);
    isLast = true;
    expect(await text(answer)).toMatch(/^(\/stream){2,}$/);
  });

  test.each([
    ["its answer has gone", false],
    ["its client has hung up", true],
  ])("in work that goes on after %s", async (_, hangsUp) => {
    const steps = [gate(), gate()];
    const seen = [];
    const { server, send, untilClosed, switchesOffWithin } = await start(async (response, read) => {
      if (hangsUp) response.write("The beginning");
      else response.end();
      for (const { opened } of steps) {
        await opened;
        seen.push(await Promise.resolve().then(read));
      }
    });
    const request = send("/late").on("response", (answer) => answer.resume().on("error", () => {}));
    await once(server, "request");
    if (hangsUp) request.destroy();
    await untilClosed("/late");
    for (const { open } of steps) {
      collectGarbage();
      await switchesOffWithin();
      open();
    }
    expect(await switchesOffWithin()).toBe(true);
    expect(seen).toEqual(["/late", "/late"]);
  });

  test.each([0, 199, 200, 201])(
    "when it begins %d ms after the last, on the same connection",
    async (gapMs) => {
      let step = gate();
      const { server, send, answerTo, untilClosed, switchesOffWithin } = await start(
        async (response, read) => {
          await step.opened;
          response.end(read());
        },
      );
      for (const [index, path] of ["/a", "/b", "/c"].entries()) {
        step = gate();
        const request = send(path);
        await once(server, "request");
        expect(request.reusedSocket).toBe(index > 0);
        expect(await switchesOffWithin()).toBe(false);
        step.open();
        expect(await answerTo(request)).toBe(path);
        await untilClosed(path);
        expect(await switchesOffWithin(gapMs)).toBe(gapMs >= 200);
      }
    },
  );
});

test.each(["run", "enterWith"])(
  "work outside a request keeps a context that it began with %s",
  async (how) => {
    const { context, switchesOffWithin } = await start(() => {});
    await switchesOffWithin();
    const [step, done] = [gate(), gate()];
    const work = () => void step.opened.then(() => done.open(context.getStore()));
    setImmediate(() => {
      if (how === "run") return context.run("preloading", work);
      context.enterWith("preloading");
      work();
    });
    await switchesOffWithin();
    step.open();
    expect(await done.opened).toBe("preloading");
    expect(await switchesOffWithin()).toBe(true);
  },
);

describe("contexts are switched off in spite of", () => {
  async function abandonPromise(response) {
    await Promise.race([new Promise(() => {}), nextTurn()]);
    response.end();
  }

  /** V8 tells of what it has collected in a later turn. */
  async function expectOffSoon(switchesOffWithin, beforeEachTry = () => {}) {
    let isOff = false;
    for (let tries = 0; tries < 20 && !isOff; tries++) {
      beforeEachTry();
      isOff = await switchesOffWithin();
    }
    expect(isOff).toBe(true);
  }

  test("a promise that waits for ever, outside any context", async () => {
    const { send, answerTo, untilClosed, switchesOffWithin } = await start((response) => response.end());
    await answerTo(send("/a"));
    const other = gate();
    void other.opened.then(() => {});
    await untilClosed("/a");
    expect(await switchesOffWithin()).toBe(true);
    other.open();
  });

  test("a request's promise that nothing can settle any more", async () => {
    const { send, answerTo, untilClosed, switchesOffWithin } = await start(abandonPromise);
    await answerTo(send("/a"));
    await untilClosed("/a");
    await expectOffSoon(switchesOffWithin, collectGarbage);
  });

  test("the same, without waiting for V8 to collect it, once much other work has been slowed", async () => {
    const { send, answerTo, untilClosed, switchesOffWithin } = await start(abandonPromise);
    await answerTo(send("/a"));
    await untilClosed("/a");
    for (let count = 0; count < 100_000; count++) void Promise.resolve();
    await expectOffSoon(switchesOffWithin);
  });

  test("a pipelined request whose connection closed before its turn", async () => {
    let arrived = 0;
    const { port, untilClosed, switchesOffWithin } = await start(() => void arrived++);
    const socket = connect(port, "127.0.0.1");
    socket.write("GET /a HTTP/1.1\r\nHost: x\r\n\r\nGET /b HTTP/1.1\r\nHost: x\r\n\r\n");
    while (arrived < 2) await nextTurn();
    socket.destroy();
    await untilClosed("/a");
    await expectOffSoon(switchesOffWithin, collectGarbage);
  });
});
