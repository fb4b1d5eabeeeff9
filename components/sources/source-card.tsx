"use client";

import type { ReactNode } from "react";
import { useCan } from "@/components/api/me";
import { Badge } from "@/components/ui/badge";
import { Callout } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { CopyId } from "@/components/ui/copy";
import { formatCount, formatDuration, formatNumber } from "@/components/ui/format";
import { Countdown, RelativeTime, useNow } from "@/components/ui/time";
import type { Tone } from "@/components/ui/tone";
import { MINUTE } from "@/lib/base/clock";
import type { Source } from "@/lib/ingest/sources/schemas";
import { MetaSetup } from "./meta-setup";
import { RevokeOldSecret, SourceActions } from "./source-actions";

function stateOf(source: Source, now: number): [label: string, tone: Tone] {
  if (source.signature_failures_in_a_row > 0) return ["Bad signatures", "danger"];
  if (!source.last_event_at)
    return [source.last_handshake_at ? "Waiting for an event" : "Waiting for Meta", "neutral"];
  const isSilent =
    now - Date.parse(source.last_event_at) > (source.silence_alert_minutes ?? Infinity) * MINUTE;
  if (isSilent) return ["Silent", "warning"];
  // The app secret was changed after these failures, and no POST has yet shown that the new one is right.
  const isUnproven = (source.last_signature_failure_at ?? "") > source.last_event_at;
  return isUnproven ? ["Waiting for an event", "neutral"] : ["Receiving", "success"];
}

export function SourceCard({ source }: { source: Source }): ReactNode {
  const canOperate = useCan("operate");
  const [state, tone] = stateOf(source, useNow());
  const { silence_alert_minutes: silence, signature_failures_in_a_row: refused } = source;
  return (
    <Section
      title={
        <>
          <span className="mr-2.5">{source.name}</span>
          <Badge dot tone={tone}>
            {state}
          </Badge>
        </>
      }
      description={<CopyId value={source.id} />}
      actions={canOperate && <SourceActions source={source} />}
    >
      <div className="space-y-4">
        {refused > 0 && (
          <Callout
            tone="danger"
            title={`${formatCount(refused, "POST")} in a row refused for a bad signature`}
          >
            If Meta is the sender, the app secret here is not the app&apos;s. Correct it soon: Meta retries a
            refused POST for only a few days.
          </Callout>
        )}
        {source.previous_app_secret_expires_at && (
          <Callout tone="accent" action={canOperate && <RevokeOldSecret source={source} />}>
            The app secret was changed. The old one stops being accepted{" "}
            <Countdown value={source.previous_app_secret_expires_at} />.
          </Callout>
        )}
        <dl className="grid grid-cols-2 gap-4 border-b pb-4 md:grid-cols-4">
          <Figure name="Last event">
            <When at={source.last_event_at} never="None yet" />
          </Figure>
          <Figure name="Meta's handshake">
            <When at={source.last_handshake_at} never="None with this token" />
          </Figure>
          <Figure name="Signature failures">
            {formatNumber(source.signature_failures)}
            {source.last_signature_failure_at && (
              <span className="font-normal text-muted">
                , last <RelativeTime value={source.last_signature_failure_at} />
              </span>
            )}
          </Figure>
          <Figure name="Silence alert">
            {silence === null ? "Off" : `After ${formatDuration(silence * MINUTE)}`}
          </Figure>
        </dl>
        <MetaSetup source={source} />
      </div>
    </Section>
  );
}

function Figure({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt className="eyebrow">{name}</dt>
      <dd className="mt-0.5 font-medium tabular-nums">{children}</dd>
    </div>
  );
}

function When({ at, never }: { at: string | null; never: string }): ReactNode {
  return at ? <RelativeTime value={at} /> : never;
}
