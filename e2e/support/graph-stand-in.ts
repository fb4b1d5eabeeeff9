import type { ServerResponse } from "node:http";
import { startMetaStandIn } from "@/cli/demo/meta-stand-in/stand-in";
import { GraphRefusal, type GraphCall } from "@/cli/demo/meta-stand-in/state";

/** `ignore` answers success and does nothing. `hang` does nothing and never answers. `drop` acts, then hangs up. A function writes the answer itself. */
export type Fault =
  | { code: number; status?: number; message?: string }
  | "ignore"
  | "hang"
  | "drop"
  | ((response: ServerResponse) => Promise<void>);

/** The demo's stand-in for Meta, with what only tests need: a record of its calls, and faults on demand. */
export async function startGraphStandIn() {
  const calls: GraphCall[] = [];
  const faults: { call: string; fault: Fault; after: number; times: number }[] = [];

  function takeFault({ method, path }: GraphCall) {
    const planned = faults.find(({ call, times }) => times > 0 && call === `${method} ${path}`);
    if (!planned || planned.after-- > 0) return undefined;
    planned.times--;
    return planned.fault;
  }

  const meta = await startMetaStandIn(async (call, usualAnswer, response) => {
    calls.push(call);
    const fault = takeFault(call);
    if (typeof fault === "function") await fault(response);
    if (fault === "hang" || typeof fault === "function") return new Promise(() => {});
    if (fault === "ignore") return { success: true };
    if (typeof fault === "object")
      throw new GraphRefusal(fault.code, fault.message ?? `(#${fault.code}) A planned fault`, fault.status);
    const answer = await usualAnswer();
    if (fault === "drop") response.destroy();
    return answer;
  });

  return Object.assign(meta, {
    calls,
    /** Spoils the next `times` calls such as `POST /1065/messages`, once `after` of them have gone well. */
    fail(call: string, fault: Fault, { times = 1, after = 0 } = {}) {
      faults.push({ call, fault, times, after });
    },
  });
}
