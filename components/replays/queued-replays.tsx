"use client";

import type { UseMutationResult } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { useApiMutation, useApiQuery } from "@/components/api/use-api";
import { Button, ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { DialogCancel, DialogFooter } from "@/components/ui/dialog";
import { formatCount } from "@/components/ui/format";
import type { QueuedReplay } from "@/lib/delivery/replays/schemas";
import { requestOf, type ReplayDraft } from "./replay-draft";
import { ReplayBadge, ReplayBar } from "./replay-progress";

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

/** Calls until the range is used up. After a failure it goes on from the last call that was answered. */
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

/** The dialog once something has been queued. */
export function QueuedReplays({ endpointId, parts, mutation }: Queueing & { endpointId: string }): ReactNode {
  const query = useApiQuery(
    "/v1/replays",
    { query: { endpoint_id: [endpointId], limit: 200 } },
    { refetchInterval: 1000 },
  );
  const filled = parts.filter((part) => part.queued > 0);
  const replays = query.data?.data.filter(({ id }) => filled.some(({ replay_id }) => replay_id === id)) ?? [];
  const queued = formatCount(
    filled.reduce((sum, part) => sum + part.queued, 0),
    "event",
  );
  const nextSeq = parts.at(-1)?.next_from_seq;
  const isEmpty = filled.length === 0;
  const outcome = isEmpty ? "There was nothing to replay" : `${queued} in this replay`;
  const outlook = isEmpty
    ? "Postern looked through the whole range, and queued no event."
    : "Live events go first. The replay goes on after you close this.";

  return (
    <>
      <div role="status" aria-label="Progress" className="space-y-3">
        <p className="flex flex-wrap items-center gap-2 text-lg font-semibold tracking-tight">
          {mutation.isSuccess ? outcome : `${queued} queued so far`}
          {mutation.isSuccess && !isEmpty && replays.length === filled.length && (
            <ReplayBadge replays={replays} />
          )}
        </p>
        {replays.length > 0 && <ReplayBar replays={replays} />}
      </div>
      {mutation.error ? (
        <Callout
          tone="danger"
          role="alert"
          title={`Nothing from #${nextSeq} on is queued`}
          action={<Button onClick={() => mutation.mutate()}>Carry on</Button>}
        >
          {mutation.error.message}
        </Callout>
      ) : (
        <p className="text-muted">
          {mutation.isPending
            ? `${nextSeq ? `Looking on from #${nextSeq}. ` : ""}Keep this tab open until the whole range is done.`
            : outlook}
        </p>
      )}
      <DialogFooter>
        <DialogCancel>Done</DialogCancel>
        <ButtonLink href="/replays">See all replays</ButtonLink>
      </DialogFooter>
    </>
  );
}
