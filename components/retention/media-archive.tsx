"use client";

import type { ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useCan } from "@/components/api/me";
import { useApiMutation } from "@/components/api/use-api";
import { Callout } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { formatBytes, formatCount, formatNumber } from "@/components/ui/format";
import { Switch } from "@/components/ui/switch";
import { META_KEEPS_DAYS, type MediaStorage } from "@/lib/inbox/media/schemas";

export function MediaArchive({ isOn, storage }: { isOn: boolean; storage: MediaStorage }): ReactNode {
  const canConfigure = useCan("configure");
  const { location, bytes, kept, waiting, lost, problem } = storage;
  const save = useApiMutation(
    (archive_media: boolean) => api.patch("/v1/settings", { body: { archive_media } }),
    {
      invalidates: ["/v1/settings"],
      onSuccess: (_, isNowOn) =>
        toast.success(
          isNowOn
            ? `Files are now archived, with those of the last ${META_KEEPS_DAYS} days.`
            : "No more files are archived. Those that are kept stay until they expire.",
        ),
    },
  );
  return (
    <Section
      title="Media archive"
      description={`Meta drops a photo, voice note or document ${META_KEEPS_DAYS} days after it was received.`}
    >
      <div className="space-y-3">
        <Switch
          label="Keep received files for the retention window"
          hint={`They go ${location === "bucket" ? "into the bucket" : "into the data folder"}.${canConfigure ? "" : " An owner can change this."}`}
          checked={save.isPending ? save.variables : isOn}
          disabled={!canConfigure}
          onCheckedChange={(checked) => save.mutate(checked)}
        />
        {(isOn || kept + lost > 0) && (
          <p className="tabular-nums">
            {formatCount(kept, "file")} kept, using {formatBytes(bytes)}.
            {waiting > 0 && ` ${formatNumber(waiting)} waiting.`}
            {lost > 0 && ` ${formatNumber(lost)} lost.`}
          </p>
        )}
        {problem && (
          <Callout tone="warning" title="A file could not be fetched">
            {problem} Postern goes on trying for as long as Meta has it.
          </Callout>
        )}
      </div>
    </Section>
  );
}
