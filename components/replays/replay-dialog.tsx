"use client";

import { RotateCcw } from "lucide-react";
import { useQueryState } from "nuqs";
import { useState, type ReactNode } from "react";
import { ApiError } from "@/components/api/api-error";
import { useCan } from "@/components/api/me";
import { useEndpoints } from "@/components/shared/endpoints";
import { Button } from "@/components/ui/button";
import { Callout, FormError } from "@/components/ui/callout";
import { Dialog, DialogCancel, DialogFooter, type DialogProps } from "@/components/ui/dialog";
import { formatCount } from "@/components/ui/format";
import { QueryState } from "@/components/ui/states";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";
import { QueuedReplays, useQueueReplays } from "./queued-replays";
import { ReplayCountsPanel, useReplayCounts, type Counts } from "./replay-counts";
import type { ReplayDraft } from "./replay-draft";
import { ReplayFields } from "./replay-fields";

/** A page's way into the dialog. `?replay=1` opens it too, as in an alert's link. */
export function ReplayButton(props: { initial: ReplayDraft; note?: string }): ReactNode {
  const [asked, setAsked] = useQueryState("replay");
  if (!useCan("operate")) return null;
  return (
    <>
      <Button variant="primary" onClick={() => setAsked("1")}>
        <RotateCcw />
        Replay events
      </Button>
      <ReplayDialog {...props} open={asked !== null} onOpenChange={() => setAsked(null)} />
    </>
  );
}

interface ReplayDialogProps extends Pick<DialogProps, "open" | "onOpenChange"> {
  initial: ReplayDraft;
  note?: string;
}

export function ReplayDialog({ initial, note, ...dialog }: ReplayDialogProps): ReactNode {
  const query = useEndpoints({ enabled: dialog.open, refetchInterval: 3000 });
  return (
    <Dialog
      {...dialog}
      title="Replay events"
      description="Each is sent again with its original id, seq and dedupe key."
    >
      <QueryState query={query}>
        {({ data }) => <ReplayForm initial={initial} note={note} endpoints={data} />}
      </QueryState>
    </Dialog>
  );
}

function warningsAbout(endpoint: Endpoint | undefined, { status }: ReplayDraft): string[] {
  if (!endpoint) return [];
  return [
    endpoint.status !== "active" && "This endpoint is not active. The replay waits until it is.",
    endpoint.circuit === "open" &&
      "This endpoint's circuit is open. The replay starts when a probe succeeds.",
    (status.length === 0 || status.includes("succeeded")) &&
      "This includes events that were already delivered.",
  ].filter((warning) => warning !== false);
}

function startingEndpointId(endpoints: Endpoint[], asked: string): string {
  const candidates = endpoints.filter(({ id }) => asked === "" || id === asked);
  return candidates.length === 1 ? (candidates[0]?.id ?? "") : "";
}

function confirmLabel(counts: Counts | undefined): string {
  if (counts?.matching)
    return `Replay ${formatCount(counts.matching, "event")}${counts.exact ? "" : " or more"}`;
  return counts?.exact === false ? "Replay any that match" : "Replay";
}

function ReplayForm({
  initial,
  note,
  endpoints,
}: Pick<ReplayDialogProps, "initial" | "note"> & { endpoints: Endpoint[] }): ReactNode {
  const [draft, setDraft] = useState({
    ...initial,
    endpointId: startingEndpointId(endpoints, initial.endpointId),
  });
  const { data: counts, error } = useReplayCounts(draft);
  const { parts, mutation } = useQueueReplays(draft);
  if (parts.length > 0)
    return <QueuedReplays endpointId={draft.endpointId} parts={parts} mutation={mutation} />;

  const problems = error instanceof ApiError ? error.fields : [];
  const endpoint = endpoints.find(({ id }) => id === draft.endpointId);
  const warnings = [...(note ? [note] : []), ...warningsAbout(endpoint, draft)];
  return (
    <>
      <fieldset disabled={mutation.isPending} className="flex min-w-0 flex-col gap-4">
        <ReplayFields
          draft={draft}
          endpoints={endpoints}
          problems={problems}
          onChange={(change) => setDraft({ ...draft, ...change })}
        />
      </fieldset>
      {endpoint && !error && <ReplayCountsPanel counts={counts} />}
      {warnings.length > 0 && (
        <Callout tone="warning">
          {warnings.map((warning) => (
            <p key={warning}>{warning}</p>
          ))}
        </Callout>
      )}
      <FormError message={mutation.error?.message ?? (problems.length === 0 ? error?.message : undefined)} />
      <DialogFooter>
        <DialogCancel />
        <Button
          variant="primary"
          disabled={!counts || (counts.exact && counts.matching === 0)}
          loading={mutation.isPending}
          onClick={() => mutation.mutate()}
        >
          {confirmLabel(counts)}
        </Button>
      </DialogFooter>
    </>
  );
}
