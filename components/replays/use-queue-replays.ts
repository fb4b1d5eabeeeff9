import type { UseMutationResult } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "@/components/api/client";
import { useApiMutation } from "@/components/api/use-api";
import type { QueuedReplay } from "@/lib/delivery/replays/schemas";
import { requestOf, type ReplayDraft } from "./replay-draft";

export interface Queueing {
  /** The replays made so far, one for each call. */
  parts: QueuedReplay[];
  mutation: UseMutationResult<void, Error, void>;
}

/** Carries on past the cap. After a failure it goes on from the last call that was answered. */
export function useQueueReplays(draft: ReplayDraft): Queueing {
  const [parts, setParts] = useState<QueuedReplay[]>([]);
  const mutation = useApiMutation(
    async () => {
      let next = parts.at(-1)?.next_from_seq;
      while (next !== null) {
        const part: QueuedReplay = await api.post(`/v1/webhooks/${draft.endpointId}/replay`, {
          ...requestOf(draft),
          ...(next && { from_seq: next }),
        });
        setParts((before) => [...before, part]);
        next = part.next_from_seq;
      }
    },
    { invalidates: ["/v1/replays", "/v1/webhook"], onError: () => undefined },
  );
  return { parts, mutation };
}
