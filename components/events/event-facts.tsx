import Link from "next/link";
import type { ReactNode } from "react";
import { withQuery } from "@/components/api/urls";
import { Callout } from "@/components/ui/callout";
import { CopyId } from "@/components/ui/copy";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { Time } from "@/components/ui/time";
import type { EventDetail } from "@/lib/delivery/history/schemas";
import { metaErrorsOf } from "./summarize-event";

const IDENTIFIERS = [
  ["wamid", "Message"],
  ["wa_id", "Phone"],
  ["user_id", "User"],
  ["phone_number_id", "Your number"],
] as const;
const MAX_ERRORS = 5;

export function EventFacts({ event }: { event: EventDetail }): ReactNode {
  return (
    <>
      {event.erased && (
        <Callout title="This event's content has been erased">
          It passed the retention window, or its person was erased. This stub keeps its place in the sequence,
          and cannot be replayed.
        </Callout>
      )}
      {metaErrorsOf(event)
        .slice(0, MAX_ERRORS)
        .map(({ code, title, details, advice }, index) => (
          <Callout key={index} tone="warning" title={`Meta's error ${code}: ${title}`}>
            {advice ?? "Look this code up in Meta's list of Cloud API error codes."}
            {details && <p className="mt-1 text-xs text-muted">Meta says: {details}</p>}
          </Callout>
        ))}
      <DescriptionList className="gap-y-1.5">
        <Description term="Received">
          <Time value={event.received_at} style="full" />
          {event.test && <span className="text-muted">, as a made-up sample</span>}
        </Description>
        {event.times_received > 1 && (
          <Description term="Duplicates">
            Meta sent it {event.times_received} times.{" "}
            <span className="text-muted">The repeats were not passed on.</span>
          </Description>
        )}
        {IDENTIFIERS.map(([name, term]) => {
          const value = event[name];
          return (
            value && (
              <Description key={name} term={term}>
                <span className="flex items-baseline gap-1">
                  <CopyId value={value} className="min-w-0" />
                  <Link
                    href={withQuery("/events", { [name]: value })}
                    aria-label={`All events with this ${name}`}
                    className="shrink-0 link text-xs"
                  >
                    All events
                  </Link>
                </span>
              </Description>
            )
          );
        })}
      </DescriptionList>
    </>
  );
}
