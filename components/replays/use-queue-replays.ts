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

async function queuePart(draft: ReplayDraft, fromSeq: number | undefined): Promise<QueuedReplay> {
  const request = requestOf(draft);
  const answer = await api.post("/v1/webhooks/{id}/replay", {
    path: { id: draft.endpointId },
    body: { ...request, from_seq: fromSeq ?? request.from_seq },
  });
  if ("replay_id" in answer) return answer;
  throw new Error("Postern counted the events, and queued none.");
}

/** Carries on past the cap. After a failure it goes on from the last call that was answered. */
export function useQueueReplays(draft: ReplayDraft): Queueing {
  const [parts, setParts] = useState<QueuedReplay[]>([]);
  const mutation = useApiMutation(
    async () => {
      let next = parts.at(-1)?.next_from_seq;
      while (next !== null) {
        const part = await queuePart(draft, next);
        setParts((before) => [...before, part]);
        next = part.next_from_seq;
      }
    },
    { invalidates: ["/v1/replays", "/v1/webhooks", "/v1/webhook-deliveries"], onError: () => undefined },
  );
  return { parts, mutation };
}
