"use client";

import { useState, type ReactNode } from "react";
import { toast } from "sonner";
import { ApiError } from "@/components/api/api-error";
import { api } from "@/components/api/client";
import { useCan } from "@/components/api/me";
import { useApiMutation, useApiQuery, useInvalidate } from "@/components/api/use-api";
import { Button } from "@/components/ui/button";
import { Callout, FormError } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { formatCount, formatTime } from "@/components/ui/format";
import { RadioCards } from "@/components/ui/radio-cards";
import { RETENTION_CHOICES, type RetentionDays, type RetentionPreview } from "@/lib/data/retention/schemas";

const HEADING = {
  title: "Retention window",
  description:
    "Past it, an event's content and personal identifiers are erased everywhere, and it cannot be replayed.",
};

function Loss({ preview }: { preview: RetentionPreview }): ReactNode {
  const { events_erased, window_starts_at, retention_days } = preview;
  if (events_erased === 0)
    return <Callout>No event is older than {retention_days} days, so nothing is erased now.</Callout>;
  const besides: [count: number, one: string, many: string, fate: string][] = [
    [preview.conversations_erased, "conversation", "conversations", "with no later message"],
    [preview.contacts_erased, "contact", "contacts", "not heard of since"],
    [preview.files_erased, "file", "files", "in the media archive"],
    [preview.dead_deliveries_lost, "dead delivery", "dead deliveries", "not yet replayed"],
    [preview.deliveries_cancelled, "unfinished delivery", "unfinished deliveries", "still to be sent"],
  ];
  const lost = besides.filter(([count]) => count > 0);
  return (
    <Callout
      tone="warning"
      title={`This erases ${formatCount(events_erased, "event")} from before ${formatTime(window_starts_at, "date")}`}
    >
      {lost.length > 0 && (
        <>
          These go too:
          <ul className="list-disc pl-4">
            {lost.map(([count, one, many, fate]) => (
              <li key={one}>
                {formatCount(count, one, many)} {fate}
              </li>
            ))}
          </ul>
        </>
      )}
      A longer window will not bring them back.
    </Callout>
  );
}

const PREVIEW = "/v1/settings/retention-preview";

export function WindowForm({ current }: { current: RetentionDays }): ReactNode {
  const canConfigure = useCan("configure");
  const invalidate = useInvalidate();
  const [chosen, setChosen] = useState<RetentionDays>();
  const [asking, setAsking] = useState<{ preview: RetentionPreview; wasChanged: boolean }>();
  const days = chosen ?? current;
  const isShorter = days < current;
  const request = { query: { retention_days: days } };
  const shown = useApiQuery(PREVIEW, request, { enabled: isShorter, gcTime: 0 });

  /** It goes through only while the window is the one that `preview` was counted against. */
  async function save({ retention_days, days_in_force }: RetentionPreview): Promise<void> {
    await api.patch("/v1/settings", {
      body: { retention_days, expected: { retention_days: days_in_force } },
    });
    await invalidate("/v1/settings");
    setChosen(undefined);
    toast.success(`Events are now kept for ${retention_days} days.`);
  }

  async function confirm(preview: RetentionPreview): Promise<void> {
    try {
      await save(preview);
    } catch (error) {
      if (!(error instanceof ApiError) || error.details.reason !== "changed_elsewhere") throw error;
      setAsking({ preview: await api.get(PREVIEW, request), wasChanged: true });
      void invalidate("/v1/settings");
      throw new Error("Nothing was saved. Check what it means now, and confirm again.");
    }
  }

  // The page may have been open for long, so what is asked rests on a new count.
  const review = useApiMutation(
    async () => {
      const preview = await api.get(PREVIEW, request);
      const wasChanged = preview.days_in_force !== current && preview.days_in_force !== days;
      if (wasChanged || preview.events_erased > 0) setAsking({ preview, wasChanged });
      else await save(preview);
    },
    { invalidates: ["/v1/settings"] },
  );

  if (!canConfigure)
    return <Section {...HEADING}>Events are kept for {current} days. An owner can change this.</Section>;
  return (
    <Section
      {...HEADING}
      footer={
        <Button
          variant="primary"
          disabled={days === current}
          loading={review.isPending}
          onClick={() => review.mutate()}
        >
          Save
        </Button>
      }
    >
      <div className="space-y-3">
        <RadioCards
          label="Keep events for"
          className="grid-cols-2 md:grid-cols-5"
          value={String(days)}
          onChange={(value) => setChosen(RETENTION_CHOICES.find((choice) => String(choice) === value))}
          options={RETENTION_CHOICES.map((choice) => ({
            value: String(choice),
            label: `${choice} days`,
            hint: choice === current && "In force",
          }))}
        />
        <div role="status" className="empty:hidden">
          {isShorter && shown.data && <Loss preview={shown.data} />}
          {days > current && <Callout>Events that were already erased do not come back.</Callout>}
        </div>
        <FormError message={isShorter ? shown.error?.message : undefined} />
      </div>
      {asking && (
        <ConfirmDialog
          open
          onOpenChange={() => setAsking(undefined)}
          title={`Keep events for ${days} days?`}
          description={
            asking.wasChanged &&
            `Someone changed the window to ${asking.preview.days_in_force} days meanwhile${days < asking.preview.days_in_force ? ", so this shortens it" : ""}.`
          }
          confirmLabel={
            asking.preview.events_erased > 0
              ? `Erase ${formatCount(asking.preview.events_erased, "event")}`
              : "Change the window"
          }
          danger={days < asking.preview.days_in_force}
          onConfirm={() => confirm(asking.preview)}
        >
          {days < asking.preview.days_in_force && <Loss preview={asking.preview} />}
        </ConfirmDialog>
      )}
    </Section>
  );
}
