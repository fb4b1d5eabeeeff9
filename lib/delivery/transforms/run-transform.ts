import { z } from "zod";
import type { Context } from "@/lib/access/context";
import { MINUTE, SECOND } from "@/lib/base/clock";
import { invalidField, PosternError } from "@/lib/base/errors";
import type { Services } from "@/lib/base/process/services";
import { headerProblems, isOwnHeader } from "@/lib/delivery/formats/custom-headers";
import { quoteLongNumbers } from "@/lib/whatsapp/json/long-numbers";
import type { Run } from "./run-code";
import { Sandbox } from "./sandbox";
import type { TransformResult } from "./schemas";
import type { Job } from "./waiting-jobs";

/** An endpoint whose code has lately taken longer than this shares a thread with its like, and holds up no other. */
const SLOW_MS = 10;
const STAYS_SLOW_MS = MINUTE;
const MAX_BODY_BYTES = 8 * 1024 * 1024;

const NO_BODY = 'Return an object with a body, such as { body: { text: "Hello" } }.';

const outputSchema = z.object(
  {
    body: z
      .string(NO_BODY)
      .refine((body) => Buffer.byteLength(body) <= MAX_BODY_BYTES, "Return a body of at most 8 MiB."),
    headers: z
      .record(
        z.string(),
        z.union([z.string(), z.number(), z.boolean()], "Use a string.").transform(String),
        "Use an object of header names and values.",
      )
      .nullish(),
  },
  NO_BODY,
);

export type TransformRun = TransformResult & { logs: string[] };

/** A process's two threads. */
class Sandboxes {
  readonly slow: Sandbox;
  private readonly quick: Sandbox;
  private readonly slowUntil = new Map<string, number>();

  constructor({ log }: Services) {
    this.slow = new Sandbox(log);
    this.quick = new Sandbox(log, (job) => !this.isSlow(job));
  }

  async run(job: Omit<Job, "resolve">): Promise<Run | undefined> {
    let run = this.isSlow(job) ? undefined : await this.quick.run(job);
    if (!run && this.isSlow(job)) run = await this.slow.run(job);
    if (run && run.spentMs > SLOW_MS) this.slowUntil.set(job.endpointId, performance.now() + STAYS_SLOW_MS);
    return run;
  }

  private isSlow({ endpointId }: Pick<Job, "endpointId">): boolean {
    return (this.slowUntil.get(endpointId) ?? 0) > performance.now();
  }
}

function sandboxesOf(services: Services): Sandboxes {
  return services.shared("sandboxes", (own) => new Sandboxes(own));
}

/** Postern's own headers are left out, with a line in the logs. */
function checkOutput({ output = "null", logs }: Run): TransformRun {
  const { data, error } = outputSchema.safeParse(JSON.parse(output));
  const [issue] = error?.issues ?? [];
  if (!data)
    return {
      error:
        issue?.path[0] === "headers"
          ? `${issue.path.join(".")}: ${issue.message}`
          : (issue?.message ?? NO_BODY),
      logs,
    };
  const given = Object.entries(data.headers ?? {});
  const isOwn = ([name]: [string, string]): boolean =>
    isOwnHeader(name) && name.toLowerCase() !== "content-type";
  const headers = Object.fromEntries(given.filter((header) => !isOwn(header)));
  const [problem] = headerProblems(headers);
  if (problem) return { error: `headers${problem.path && `.${problem.path}`}: ${problem.message}`, logs };
  const notes = given.filter(isOwn).map(([name]) => `Postern sets ${name} itself, so yours is left out.`);
  return { body: data.body, headers, logs: [...logs, ...notes] };
}

/** Runs code on what a format would send. Gives nothing if its turn did not come by `startBy`. */
export async function runTransform(
  services: Services,
  job: Omit<Job, "resolve" | "input">,
  body: readonly Uint8Array[],
): Promise<TransformRun | undefined> {
  const run = await sandboxesOf(services).run({
    ...job,
    input: quoteLongNumbers(Buffer.concat(body).toString()),
  });
  return run && (run.error === undefined ? checkOutput(run) : { error: run.error, logs: run.logs });
}

/** How long a caller of the API waits for the sandbox. */
export const CALLERS_PATIENCE_MS = 5 * SECOND;

export function sandboxBusy(): PosternError {
  return new PosternError("unavailable", "Too many transforms are waiting to run. Try again shortly.", {
    retry_after_seconds: 1,
    safe_to_retry: true,
  });
}

/** Refuses code that does not compile, or exports no function. */
export async function checkTransform(context: Context, code: string): Promise<void> {
  const { workspaceId } = context;
  const startBy = performance.now() + CALLERS_PATIENCE_MS;
  // It has no endpoint yet, and is not known to be quick.
  const run = await sandboxesOf(context).slow.run({
    workspaceId,
    endpointId: "",
    code,
    input: undefined,
    startBy,
  });
  if (!run) throw sandboxBusy();
  if (run.error !== undefined) throw invalidField("transform", run.error);
}
