"use client";

import { RotateCcw } from "lucide-react";
import { useQueryState } from "nuqs";
import { useState, type ReactNode } from "react";
import { ApiError, changedCount } from "@/components/api/api-error";
import { api } from "@/components/api/client";
import { useCan } from "@/components/api/me";
import { useApiMutation } from "@/components/api/use-api";
import { conditionOf, useEndpointHealth, type Condition } from "@/components/shared/endpoint-condition";
import { useEndpoints, useListedEndpoint } from "@/components/shared/endpoints";
import { Button } from "@/components/ui/button";
import { Callout, FormError } from "@/components/ui/callout";
import { Dialog, DialogCancel, DialogFooter, type DialogProps } from "@/components/ui/dialog";
import { formatCount } from "@/components/ui/format";
import { QueryState } from "@/components/ui/states";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";
import { ReplayCountsPanel, useReplayCounts, type Counts } from "./replay-counts";
import { isReady, requestOf, type ReplayDraft } from "./replay-draft";
import { ReplayFields } from "./replay-fields";
import { StartedReplay } from "./started-replay";

interface ReplayStart {
  initial: ReplayDraft;
  /** On how `initial` differs from the list that it came from. */
  notes?: string[];
}

/** A page's way into the dialog. `?replay=1` opens it too, as in an alert's link. */
export function ReplayButton(props: ReplayStart): ReactNode {
  const [asked, setAsked] = useQueryState("replay");
  const { isDeleted } = useListedEndpoint(props.initial.endpointId);
  if (!useCan("operate")) return null;
  return (
    <>
      {!isDeleted && (
        <Button variant="primary" onClick={() => setAsked("1")}>
          <RotateCcw />
          Replay events
        </Button>
      )}
      <ReplayDialog {...props} open={asked !== null} onOpenChange={() => setAsked(null)} />
    </>
  );
}

export function ReplayDialog({
  initial,
  notes,
  ...dialog
}: ReplayStart & Pick<DialogProps, "open" | "onOpenChange">): ReactNode {
  return (
    <Dialog
      {...dialog}
      title="Replay events"
      description="Each is sent again with its original id, seq and dedupe key."
    >
      <WithFreshEndpoints initial={initial} notes={notes} />
    </Dialog>
  );
}

/** The form preselects an endpoint, which a cached list may lack, or show as the only one. */
function WithFreshEndpoints(start: ReplayStart): ReactNode {
  const { data, error, refetch, isFetchedAfterMount } = useEndpoints({
    refetchOnMount: "always",
    refetchInterval: 3000,
  });
  return (
    <QueryState query={{ data: isFetchedAfterMount ? data : undefined, error, refetch }}>
      {(page) => <ReplayForm {...start} endpoints={page.data} />}
    </QueryState>
  );
}

function confirmLabel(counts: Counts | undefined): string {
  if (counts?.matching)
    return `Replay ${formatCount(counts.matching, "event")}${counts.exact ? "" : " or more"}`;
  return counts?.exact === false ? "Replay any that match" : "Replay";
}

function repeatWarning({ status }: ReplayDraft): string | undefined {
  if (status.length === 0)
    return "No status is ticked, so every event in the range is sent, delivered or not.";
  return status.includes("succeeded") ? "This includes events that were already delivered." : undefined;
}

function ReplayForm({ initial, notes = [], endpoints }: ReplayStart & { endpoints: Endpoint[] }): ReactNode {
  const onlyId = endpoints.length === 1 ? endpoints[0]?.id : undefined;
  const [chosen, setChosen] = useState({ ...initial, endpointId: initial.endpointId || (onlyId ?? "") });
  const endpoint = endpoints.find(({ id }) => id === chosen.endpointId);
  const draft = { ...chosen, endpointId: endpoint?.id ?? "" };

  const dryRun = useReplayCounts(draft);
  const counts = dryRun.isFetching || dryRun.error ? undefined : dryRun.data;
  const replay = useApiMutation(
    (pin: string) =>
      api.post("/v1/webhooks/{id}/replay", {
        path: { id: draft.endpointId },
        body: { ...requestOf(draft), all: true, pin },
      }),
    {
      invalidates: ["/v1/replays", "/v1/webhooks", "/v1/webhook-deliveries", "/v1/status"],
      onError: (error) => changedCount(error) !== undefined && dryRun.refetch(),
    },
  );
  if (replay.data && "replay_id" in replay.data) return <StartedReplay id={replay.data.replay_id} />;

  const problems = dryRun.error instanceof ApiError ? dryRun.error.fields : [];
  const deleted = { path: "endpoint", message: "The endpoint that this was for has been deleted." };
  const isRecounted = changedCount(replay.error) !== undefined;
  const warning = repeatWarning(draft);
  const failure = isRecounted
    ? "Nothing was sent, because more events match by now. Confirm the new count."
    : (replay.error ?? (problems.length === 0 ? dryRun.error : null))?.message;
  return (
    <>
      {notes.length > 0 && (
        <ul
          aria-label="How this differs from the list"
          className="list-disc space-y-0.5 pl-4 text-xs text-muted"
        >
          {notes.map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      )}
      <fieldset disabled={replay.isPending} className="flex min-w-0 flex-col gap-4">
        <ReplayFields
          draft={draft}
          endpoints={endpoints}
          problems={chosen.endpointId && !endpoint ? [deleted] : problems}
          onChange={(change) => {
            replay.reset();
            setChosen({ ...chosen, ...change });
          }}
        />
      </fieldset>
      {isReady(draft) && !dryRun.error && (
        <ReplayCountsPanel counts={counts} onRecount={() => dryRun.refetch()} />
      )}
      {endpoint && !dryRun.error && <HoldNotice endpoint={endpoint} />}
      <DialogFooter>
        {/* The footer stays in view, however far the form has been scrolled. */}
        <div className="basis-full space-y-2 empty:hidden">
          {warning && (
            <Callout tone="warning" className="py-2">
              {warning}
            </Callout>
          )}
          <FormError message={failure} />
        </div>
        <DialogCancel />
        <Button
          variant="primary"
          disabled={!counts || (counts.exact && counts.matching === 0)}
          loading={replay.isPending}
          onClick={() => counts && replay.mutate(counts.pin)}
        >
          {confirmLabel(counts)}
        </Button>
      </DialogFooter>
    </>
  );
}

const HOLDS: Partial<Record<Condition, string>> = {
  paused: "This endpoint is paused. The replay waits until it is resumed.",
  unverified: "This endpoint is not verified. The replay waits until it is.",
  circuit: "This endpoint's circuit is open. The replay starts when a probe succeeds.",
};

function HoldNotice({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const hold = HOLDS[conditionOf(endpoint, useEndpointHealth(endpoint.id))];
  return hold && <Callout tone="warning">{hold}</Callout>;
}
