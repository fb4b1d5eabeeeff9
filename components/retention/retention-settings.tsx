"use client";

import { useState, type ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useCan } from "@/components/api/me";
import { useApiMutation, useApiQuery } from "@/components/api/use-api";
import { Button } from "@/components/ui/button";
import { Callout, FormError } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { formatBytes, formatCount, formatNumber, formatTime } from "@/components/ui/format";
import { RadioCards } from "@/components/ui/radio-cards";
import { Stat, StatRow } from "@/components/ui/stat";
import { QueryState } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import {
  RETENTION_CHOICES,
  STUB_DAYS,
  type RetentionDays,
  type RetentionPreview,
} from "@/lib/data/retention/schemas";

export function RetentionSettings(): ReactNode {
  return (
    <QueryState query={useApiQuery("/v1/settings")}>
      {({ storage, retention_days }) => (
        <>
          <StatRow>
            <Stat
              label="Storage in use"
              value={formatBytes(storage.estimated_bytes)}
              hint="An estimate, with indexes"
            />
            <Stat label="Events kept" value={formatNumber(storage.events)} hint="Inside the window" />
            <Stat
              label="Oldest event"
              value={storage.oldest_event_at ? <Time value={storage.oldest_event_at} style="date" /> : "None"}
            />
            <Stat
              label="Stubs"
              value={formatNumber(storage.stubs)}
              hint={`Expired; listed for ${STUB_DAYS} days more`}
            />
          </StatRow>
          <WindowForm current={retention_days} />
        </>
      )}
    </QueryState>
  );
}

const HEADING = {
  title: "Retention window",
  description:
    "Past it, an event's content and personal identifiers are erased everywhere, and it cannot be replayed.",
};

function describeLoss({ events_erased, deliveries_cancelled, window_starts_at }: RetentionPreview): string {
  const erased = `This erases ${formatCount(events_erased, "event")} from before ${formatTime(window_starts_at, "date")}`;
  const cancelled = ` and cancels ${formatCount(deliveries_cancelled, "unfinished delivery", "unfinished deliveries")}`;
  return `${erased}${deliveries_cancelled > 0 ? cancelled : ""}. A longer window will not bring them back.`;
}

function WindowForm({ current }: { current: RetentionDays }): ReactNode {
  const canConfigure = useCan("configure");
  const [chosen, setChosen] = useState<RetentionDays>();
  const [confirming, setConfirming] = useState(false);
  const days = chosen ?? current;
  const isShorter = days < current;
  const preview = useApiQuery(
    "/v1/settings/retention-preview",
    { query: { retention_days: days } },
    { enabled: isShorter, gcTime: 0 },
  );
  const loss = isShorter && preview.data?.events_erased ? preview.data : undefined;
  const save = useApiMutation(() => api.patch("/v1/settings", { body: { retention_days: days } }), {
    invalidates: ["/v1/settings"],
    onSuccess: () => toast.success(`Events are now kept for ${days} days.`),
  });

  if (!canConfigure)
    return <Section {...HEADING}>Events are kept for {current} days. An owner can change this.</Section>;
  return (
    <Section
      {...HEADING}
      footer={
        <Button
          variant="primary"
          disabled={days === current || (isShorter && !preview.data)}
          loading={save.isPending}
          onClick={() => (loss ? setConfirming(true) : save.mutate())}
        >
          Save
        </Button>
      }
    >
      <div className="space-y-3">
        <RadioCards
          label="Keep events for"
          className="grid-cols-2 md:grid-cols-4"
          value={String(days)}
          onChange={(value) => setChosen(RETENTION_CHOICES.find((choice) => String(choice) === value))}
          options={RETENTION_CHOICES.map((choice) => ({
            value: String(choice),
            label: `${choice} days`,
            hint: choice === current && "In force",
          }))}
        />
        <div role="status" className="empty:hidden">
          {loss && <Callout tone="warning">{describeLoss(loss)}</Callout>}
          {isShorter && preview.data && !loss && (
            <Callout>No event is older than {days} days, so nothing is erased now.</Callout>
          )}
          {days > current && <Callout>Events that were already erased do not come back.</Callout>}
        </div>
        <FormError message={isShorter ? preview.error?.message : undefined} />
      </div>
      <ConfirmDialog
        open={confirming}
        onOpenChange={setConfirming}
        title={`Keep events for only ${days} days?`}
        description={loss && describeLoss(loss)}
        confirmLabel={`Erase ${formatCount(loss?.events_erased ?? 0, "event")}`}
        danger
        onConfirm={() => save.mutateAsync()}
      />
    </Section>
  );
}
