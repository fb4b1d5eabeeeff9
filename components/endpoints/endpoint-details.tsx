import type { ReactNode } from "react";
import { editorHref, endpointName } from "@/components/shared/endpoints";
import { hasRaw } from "@/components/shared/formats";
import { SignatureSnippet } from "@/components/shared/signing-secret";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { CopyId } from "@/components/ui/copy";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { formatCount, formatNumber } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { Countdown, Time } from "@/components/ui/time";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";
import { VERIFICATION_LABELS } from "./endpoint-values";
import { useOwnNumbers } from "./numbers-field";
import { describeNumber } from "./read-numbers";
import { VerifyStatus } from "./verify-status";

function Tags({ values, none }: { values: string[]; none: string }): ReactNode {
  if (values.length === 0) return none;
  return (
    <span className="flex flex-wrap gap-1">
      {values.map((value) => (
        <Badge key={value} className="h-auto min-h-5 shrink font-mono font-normal whitespace-normal text-ink">
          {value}
        </Badge>
      ))}
    </span>
  );
}

export function EndpointConfiguration({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const { event_types, filter, transform, timeout_ms: timeout, rate_limit_per_second: rate } = endpoint;
  const numbers = useOwnNumbers().data;
  return (
    <Section
      title="Configuration"
      actions={
        <ButtonLink size="sm" href={editorHref(endpoint.id)}>
          Filter and transform
        </ButtonLink>
      }
    >
      <DescriptionList>
        <Description term="Id">
          <CopyId value={endpoint.id} />
        </Description>
        {endpoint.description && endpoint.description !== endpointName(endpoint) && (
          <Description term="Description">{endpoint.description}</Description>
        )}
        <Description term="Events">
          <Tags values={event_types.includes("*") ? [] : event_types} none="All events" />
        </Description>
        <Description term="Numbers">
          <Tags
            values={endpoint.phone_number_ids.map((id) => (numbers ? describeNumber(id, numbers) : id))}
            none="All numbers"
          />
        </Description>
        <Description term="Filter">
          {filter ? <code className="line-clamp-3 font-mono text-xs">{JSON.stringify(filter)}</code> : "None"}
        </Description>
        <Description term="Transform">
          {transform ? `${formatCount(transform.trim().split("\n").length, "line")} of JavaScript` : "None"}
        </Description>
        <Description term="Order">
          {endpoint.ordering === "conversation" ? "Each conversation in order" : "Not kept"}
        </Description>
        <Description term="Format">
          <span className="font-mono text-xs">{endpoint.format}</span>
        </Description>
        {endpoint.verify_token !== null && (
          <Description term="Verify token">
            <CopyId value={endpoint.verify_token} />
          </Description>
        )}
        {endpoint.connection_id !== null && (
          <Description term="Forwards for">
            <Link
              className="text-accent underline"
              href={`/connections?connection=${endpoint.connection_id}`}
            >
              A number&apos;s connection
            </Link>
          </Description>
        )}
        {hasRaw(endpoint.format) && (
          <Description term="Meta's raw body">{endpoint.include_raw ? "Included" : "Left out"}</Description>
        )}
        <Description term="Custom headers">
          <Tags values={Object.keys(endpoint.headers)} none="None" />
        </Description>
        <Description term="Requests at once">{endpoint.max_concurrency}</Description>
        <Description term="Requests a second">{rate === null ? "No limit" : formatNumber(rate)}</Description>
        <Description term="Time to answer">
          {timeout === null ? "3 s, then 10 s" : `${timeout / 1000} s`}
        </Description>
        <Description term="Backlog alert">
          {endpoint.backlog_alert_minutes === null ? "Off" : `After ${endpoint.backlog_alert_minutes} min`}
        </Description>
        <Description term="Statuses not retried">
          <Tags values={endpoint.no_retry_statuses.map(String)} none="None" />
        </Description>
        <Description term="Verification">{VERIFICATION_LABELS[endpoint.verification ?? ""]}</Description>
        <Description term="Added">
          <Time value={endpoint.created_at} style="full" />
        </Description>
      </DescriptionList>
    </Section>
  );
}

export function EndpointSigning({ endpoint }: { endpoint: Endpoint }): ReactNode {
  return (
    <Section
      title="Signing"
      description="The secret cannot be shown again. If it is lost or leaked, rotate it."
    >
      <div className="space-y-3">
        {endpoint.previous_secret_expires_at && (
          <Callout tone="accent" title="Requests carry two signatures">
            The old one stops <Countdown value={endpoint.previous_secret_expires_at} />.
          </Callout>
        )}
        {endpoint.verified_at !== null && <VerifyStatus endpoint={endpoint} />}
        <SignatureSnippet format={endpoint.format} />
      </div>
    </Section>
  );
}
