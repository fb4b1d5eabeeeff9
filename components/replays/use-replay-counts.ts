import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { ApiError } from "@/components/api/api-error";
import { api } from "@/components/api/client";
import { MAX_COUNTED, type ReplayCounts } from "@/lib/delivery/replays/schemas";
import { requestOf, type ReplayDraft } from "./replay-draft";

const TYPING_PAUSE_MS = 200;

function asCounts(error: unknown): ReplayCounts {
  if (!(error instanceof ApiError) || error.details.reason !== "payload_expired") throw error;
  const expired = Number(error.details.skipped_expired);
  const nothing = { matching: 0, queued: 0, over_cap: 0, skipped_in_progress: 0, next_from_seq: null };
  return { ...nothing, skipped_expired: expired, exact: expired < MAX_COUNTED };
}

/** The dry run of the draft as it stands. It has no data while it counts, so old counts cannot be confirmed. */
export function useReplayCounts(draft: ReplayDraft): UseQueryResult<ReplayCounts> {
  const request = { path: { id: draft.endpointId }, body: { ...requestOf(draft), dry_run: true } };
  return useQuery({
    queryKey: ["dry run", request],
    enabled: draft.endpointId !== "",
    gcTime: 0,
    queryFn: async ({ signal }) => {
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
      signal.throwIfAborted();
      const answer = await api.post("/v1/webhooks/{id}/replay", request).catch(asCounts);
      if ("matching" in answer) return answer;
      throw new Error("Postern queued the events, and did not count them.");
    },
  });
}
