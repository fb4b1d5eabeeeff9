import releaseSync from "@jitl/quickjs-wasmfile-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  Scope,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSSyncVariant,
  type QuickJSWASMModule,
} from "quickjs-emscripten-core";
import { OUT_OF_MEMORY, OVERRAN, startStopwatch } from "./limits";
import { TRANSFORM_MEMORY_MIB, TRANSFORM_TIME_MS } from "./schemas";

// A transform runs in QuickJS, compiled to WebAssembly, which can reach nothing but its own memory. Each run has a
// new runtime, so that nothing is left of the one before.

export interface Run {
  /** The code's result as JSON text, which is not yet checked. Absent if it failed, or had no input. */
  output?: string;
  error?: string;
  logs: string[];
  /** The processor time that the code itself took. */
  spentMs: number;
}

const FILE = "transform.js";
const MAX_LOGS = 100;
const MAX_TEXT = 1000;
const PAGES_PER_MIB = 16;
/** The engine's own data and stack. */
const ENGINE_MIB = 6;
const STACK_BYTES = 512 * 1024;

/** Runs before the user's code, and gives the function that calls it. */
const PRELUDE = `(log, text) => {
  const { parse, stringify } = JSON;
  const show = (value) => (typeof value === "object" && !(value instanceof Error) ? stringify(value) : String(value));
  const write = (...values) => log(values.map(show).join(" "));
  globalThis.console = { log: write, info: write, warn: write, error: write, debug: write };
  // The meta format passes on a POST that was not JSON.
  let input = text;
  try { input = parse(text); } catch (error) { if (!(error instanceof SyntaxError)) throw error; }
  return ({ default: transform }) => {
    if (typeof transform !== "function") throw "The default export must be a function: export default (body) => ({ body })";
    if (text === undefined) return;
    const result = transform(input);
    if (result instanceof Promise) throw "The function must not be async.";
    return stringify({ body: typeof result?.body === "string" ? result.body : stringify(result?.body), headers: result?.headers });
  };
}`;

export function loadEngine(): Promise<QuickJSWASMModule> {
  // QuickJS cannot count its memory in this build, so the limit is that of the whole instance.
  const wasmMemory = new WebAssembly.Memory({
    initial: 16 * PAGES_PER_MIB,
    maximum: (ENGINE_MIB + TRANSFORM_MEMORY_MIB) * PAGES_PER_MIB,
  });
  return newQuickJSWASMModuleFromVariant(
    newVariant(releaseSync as unknown as QuickJSSyncVariant, { wasmMemory }),
  );
}

class Thrown {
  constructor(readonly value: QuickJSHandle) {}
}

function describeThrown(context: QuickJSContext, thrown: QuickJSHandle): string {
  const value: unknown = context.dump(thrown);
  if (typeof value === "string" && value !== "") return value;
  const { name = "Error", message, stack } = Object(value) as Partial<Error>;
  // With no memory left for an error, QuickJS throws null.
  if (message === "out of memory" || value === null || value === "") return OUT_OF_MEMORY;
  const line = new RegExp(`${FILE}:(\\d+)`).exec(String(stack))?.[1];
  return `${name}${line ? ` at line ${line}` : ""}: ${message ?? JSON.stringify(value)}`;
}

/** With no `input`, it only checks that the code loads and exports a function. */
export function runCode(engine: QuickJSWASMModule, code: string, input: string | undefined): Run {
  return Scope.withScope((scope) => {
    const logs: string[] = [];
    const runtime = scope.manage(engine.newRuntime({ maxStackSizeBytes: STACK_BYTES }));
    const context = scope.manage(runtime.newContext());
    const valueOf = (result: ReturnType<QuickJSContext["evalCode"]>): QuickJSHandle => {
      if (result.error) throw new Thrown(scope.manage(result.error));
      return scope.manage(result.value);
    };
    const log = scope.manage(
      context.newFunction("log", (line) => {
        if (logs.length < MAX_LOGS) logs.push(context.getString(line).slice(0, MAX_TEXT));
      }),
    );

    let spentMs = (): number => 0;
    const hasOverrun = (): boolean => spentMs() > TRANSFORM_TIME_MS;
    const finish = (outcome: Pick<Run, "output" | "error">): Run => ({
      ...(hasOverrun() ? { error: OVERRAN } : outcome),
      logs,
      spentMs: spentMs(),
    });
    try {
      const text = input === undefined ? context.undefined : scope.manage(context.newString(input));
      const prelude = valueOf(context.evalCode(PRELUDE, "postern.js", { type: "global" }));
      const call = valueOf(context.callFunction(prelude, context.undefined, log, text));
      spentMs = startStopwatch();
      runtime.setInterruptHandler(hasOverrun);
      const output = valueOf(
        context.callFunction(
          call,
          context.undefined,
          valueOf(context.evalCode(code, FILE, { type: "module" })),
        ),
      );
      return finish({ output: input === undefined ? undefined : context.getString(output) });
    } catch (thrown) {
      if (!(thrown instanceof Thrown)) throw thrown;
      return finish({ error: describeThrown(context, thrown.value).slice(0, MAX_TEXT) });
    }
  });
}
