import releaseSync from "@jitl/quickjs-wasmfile-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSSyncVariant,
} from "quickjs-emscripten-core";
import { OUT_OF_MEMORY, OVERRAN, startStopwatch } from "./limits";
import { rewinderOf } from "./rewind";
import { TRANSFORM_MEMORY_MIB, TRANSFORM_TIME_MS } from "./schemas";

// A transform runs in QuickJS, compiled to WebAssembly, which can reach nothing but its own memory. That memory is
// put back after each run, so that nothing is left for the next, and no handle needs to be freed.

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

/** Runs before any user's code. It gives a function that takes the input, and gives the one that calls the code. */
const PRELUDE = `(log, random) => {
  const { parse, stringify } = JSON;
  const show = (value) => (typeof value === "object" && !(value instanceof Error) ? stringify(value) : String(value));
  const write = (...values) => log(values.map(show).join(" "));
  globalThis.console = { log: write, info: write, warn: write, error: write, debug: write };
  // The engine's own would give every run the same numbers.
  Math.random = random;
  return (text) => {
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
  };
}`;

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

function valueOf(result: ReturnType<QuickJSContext["evalCode"]>): QuickJSHandle {
  if (result.error) throw new Thrown(result.error);
  return result.value;
}

async function newContext(wasmMemory: WebAssembly.Memory): Promise<QuickJSContext> {
  const variant = newVariant(releaseSync as unknown as QuickJSSyncVariant, { wasmMemory });
  const engine = await newQuickJSWASMModuleFromVariant(variant);
  return engine.newRuntime({ maxStackSizeBytes: STACK_BYTES }).newContext();
}

/** With no `input`, it only checks that the code loads and exports a function. */
export type RunCode = (code: string, input: string | undefined) => Run;

export async function startEngine(): Promise<RunCode> {
  // QuickJS cannot count its memory in this build, so the limit is that of the whole instance.
  const memory = new WebAssembly.Memory({
    initial: 16 * PAGES_PER_MIB,
    maximum: (ENGINE_MIB + TRANSFORM_MEMORY_MIB) * PAGES_PER_MIB,
  });
  const context = await newContext(memory);
  const call = (callee: QuickJSHandle, ...values: QuickJSHandle[]): QuickJSHandle =>
    valueOf(context.callFunction(callee, context.undefined, ...values));

  let logs: string[] = [];
  let stopwatch: (() => number) | undefined;
  const spentMs = (): number => stopwatch?.() ?? 0;
  context.runtime.setInterruptHandler(() => spentMs() > TRANSFORM_TIME_MS);
  const takeInput = call(
    valueOf(context.evalCode(PRELUDE, "postern.js", { type: "global" })),
    context.newFunction("log", (line) => {
      if (logs.length < MAX_LOGS) logs.push(context.getString(line).slice(0, MAX_TEXT));
    }),
    context.newFunction("random", () => context.newNumber(Math.random())),
  );
  const rewind = rewinderOf(memory);

  function outcomeOf(code: string, input: string | undefined): Pick<Run, "output" | "error"> {
    try {
      const callCode = call(takeInput, input === undefined ? context.undefined : context.newString(input));
      stopwatch = startStopwatch();
      const output = call(callCode, valueOf(context.evalCode(code, FILE, { type: "module" })));
      return { output: input === undefined ? undefined : context.getString(output) };
    } catch (thrown) {
      if (!(thrown instanceof Thrown)) throw thrown;
      return { error: describeThrown(context, thrown.value).slice(0, MAX_TEXT) };
    }
  }

  const runCode: RunCode = (code, input) => {
    logs = [];
    stopwatch = undefined;
    const outcome = outcomeOf(code, input);
    const spent = spentMs();
    rewind();
    return { ...(spent > TRANSFORM_TIME_MS ? { error: OVERRAN } : outcome), logs, spentMs: spent };
  };
  // WebAssembly is compiled as it is first used, which must not count against anybody's code.
  runCode("export default (body) => ({ body })", "{}");
  return runCode;
}
