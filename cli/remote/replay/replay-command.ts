import { ApiRefusal, callApi, type ApiOptions } from "@/cli/remote/api-client";
import { counted, print, type Output } from "@/cli/system/print";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";
import type { QueuedReplay, ReplayCounts } from "@/lib/delivery/replays/schemas";
import { progressBar, watchReplays } from "./progress";

export interface ReplayOptions extends ApiOptions, Output {
  from?: string;
  to?: string;
  fromSeq?: number;
  toSeq?: number;
  status?: string[];
  types?: string[];
  dryRun?: boolean;
  wait: boolean;
}

type Skipped = Pick<QueuedReplay, "skipped_expired" | "skipped_in_progress">;

function filtersOf({ from, to, fromSeq, toSeq, status, types }: ReplayOptions): object {
  return { from, to, from_seq: fromSeq, to_seq: toSeq, status, event_types: types };
}

function describeSkipped({ skipped_expired: expired, skipped_in_progress: inProgress }: Skipped): string {
  return (
    (expired > 0 ? ` Skipped ${counted(expired, "expired event")}.` : "") +
    (inProgress > 0 ? ` Skipped ${counted(inProgress, "event")} that another replay is bringing.` : "")
  );
}

/** One call takes 10,000 events at most, so this goes on until the range is used up. */
async function queueAll(path: string, options: ReplayOptions): Promise<QueuedReplay[]> {
  const calls: QueuedReplay[] = [];
  for (let fromSeq = options.fromSeq; ;) {
    const call = await callApi<QueuedReplay>(options, path, filtersOf({ ...options, fromSeq })).catch(
      (error: ApiRefusal) => {
        if (calls.length === 0) throw error;
        const goOn = `The events before seq ${fromSeq} are queued: go on with --from-seq ${fromSeq}.`;
        throw new ApiRefusal(`${error.message} ${goOn}`, error.status);
      },
    );
    calls.push(call);
    if (call.next_from_seq === null) return calls;
    fromSeq = call.next_from_seq;
  }
}

export async function replayCommand(endpointId: string, options: ReplayOptions): Promise<void> {
  const endpointPath = `/v1/webhooks/${encodeURIComponent(endpointId)}`;
  const path = `${endpointPath}/replay`;
  if (options.dryRun) {
    const counts = await callApi<ReplayCounts>(options, path, { ...filtersOf(options), dry_run: true });
    const amount = `${counts.exact ? "" : "at least "}${counted(counts.matching, "event")}`;
    return print(options, counts, `This would replay ${amount}.${describeSkipped(counts)}`);
  }

  const { status } = await callApi<Endpoint>(options, endpointPath);
  const calls = await queueAll(path, options);
  const sum = (name: "queued" | keyof Skipped): number => calls.reduce((all, call) => all + call[name], 0);
  const result = {
    replay_ids: calls.map(({ replay_id }) => replay_id),
    queued: sum("queued"),
    skipped_expired: sum("skipped_expired"),
    skipped_in_progress: sum("skipped_in_progress"),
  };
  const queued = `Queued ${counted(result.queued, "event")}.${describeSkipped(result)}`;
  if (status !== "active") console.error("The endpoint is not active, and is sent nothing until it is.");
  if (!options.wait || result.queued === 0) return print(options, result, queued);

  console.error(`${queued} Ctrl-C stops the watching, not the replay.`);
  const bar = progressBar(process.stderr);
  const progress = await watchReplays(options, result.replay_ids, bar.show).finally(bar.end);
  const delivered = `Delivered ${progress.succeeded.toLocaleString("en-US")} of ${counted(result.queued, "event")}.`;
  print(options, { ...result, progress }, delivered);
  if (progress.succeeded < result.queued) process.exitCode = 1;
}
