import { callApi, type ApiOptions } from "@/cli/remote/api-client";
import { counted, print, type Output } from "@/cli/system/print";
import { statusLine } from "@/cli/system/progress";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";
import type { QueuedReplay, ReplayCounts } from "@/lib/delivery/replays/schemas";
import { describeProgress, watchReplay } from "./progress";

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

function describeSkipped(skipped: Skipped, qualifier = ""): string {
  const { skipped_expired: expired, skipped_in_progress: inProgress } = skipped;
  return (
    (expired > 0 ? ` Skipped ${qualifier}${counted(expired, "expired event")}.` : "") +
    (inProgress > 0
      ? ` Skipped ${qualifier}${counted(inProgress, "event")} that another replay is bringing.`
      : "")
  );
}

function describeCounts(counts: ReplayCounts): string {
  const events = counted(counts.matching, "event");
  if (counts.exact) return `This would replay ${events}.${describeSkipped(counts)}`;
  const found =
    counts.matching > 0
      ? `This would replay at least ${events}.`
      : "No event matches so far, but later ones may.";
  return `${found}${describeSkipped(counts, "at least ")} The range is too long to count in full. A replay goes through all of it.`;
}

export async function replayCommand(endpointId: string, options: ReplayOptions): Promise<void> {
  const endpointPath = `/v1/webhooks/${encodeURIComponent(endpointId)}`;
  const path = `${endpointPath}/replay`;
  if (options.dryRun) {
    const counts = await callApi<ReplayCounts>(options, path, { ...filtersOf(options), dry_run: true });
    return print(options, counts, describeCounts(counts));
  }

  const { status } = await callApi<Endpoint>(options, endpointPath);
  const first = await callApi<QueuedReplay>(options, path, { ...filtersOf(options), all: true });
  const id = first.replay_id;
  if (first.next_from_seq !== null)
    console.error(
      `Queued ${counted(first.queued, "event")} before seq ${first.next_from_seq}. A worker is looking further.`,
    );
  const {
    queued: count,
    skipped_expired,
    skipped_in_progress,
  } = await watchReplay(options, id, ({ is_queueing }) => !is_queueing);
  const result = { replay_ids: [id], queued: count, skipped_expired, skipped_in_progress };
  const queued = `Queued ${counted(result.queued, "event")}.${describeSkipped(result)}`;
  if (status !== "active") console.error("The endpoint is not active, and is sent nothing until it is.");
  if (!options.wait || result.queued === 0) return print(options, result, queued);

  console.error(`${queued} Ctrl-C stops the watching, not the replay.`);
  const line = statusLine(process.stderr);
  const { progress } = await watchReplay(options, id, (replay) => {
    line.show(describeProgress(replay.progress));
    return replay.finished_at !== null;
  }).finally(line.end);
  const delivered = `Delivered ${progress.succeeded.toLocaleString("en-US")} of ${counted(result.queued, "event")}.`;
  print(options, { ...result, progress }, delivered);
  if (progress.succeeded < result.queued) process.exitCode = 1;
}
