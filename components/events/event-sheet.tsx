"use client";

import { Fragment, type ReactNode } from "react";
import { withQuery } from "@/components/api/urls";
import { useApiQuery } from "@/components/api/use-api";
import { DeliveriesTable } from "@/components/deliveries/deliveries-table";
import { mayChange } from "@/components/shared/delivery-status";
import { editorHref, EndpointName } from "@/components/shared/endpoints";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { CopyId } from "@/components/ui/copy";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { Link } from "@/components/ui/link";
import { RowSheet, SheetSection, type RowSelection } from "@/components/ui/row-sheet";
import { QueryState } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import type { EventDetail } from "@/lib/delivery/history/schemas";
import { EventPayload } from "./event-payload";
import { metaErrorsOf } from "./summarize-event";

export function EventSheet(selection: RowSelection): ReactNode {
  const { selectedId } = selection;
  const query = useApiQuery(
    "/v1/events/{id}",
    { path: { id: selectedId ?? "" }, query: { include_raw: false } },
    {
      enabled: selectedId !== null,
      gcTime: 0,
      refetchInterval: ({ state }) => (state.data?.deliveries.some(mayChange) ? 2000 : false),
    },
  );
  const found = query.data;

  return (
    <RowSheet
      {...selection}
      title={found ? `${found.type} #${found.seq}` : "Event"}
      description={selectedId && <CopyId value={found?.id ?? selectedId} />}
    >
      <QueryState query={query}>
        {(event) => (
          <Fragment key={event.id}>
            <EventFacts event={event} />
            <EventDestinations event={event} />
            <EventPayload id={event.id} />
          </Fragment>
        )}
      </QueryState>
    </RowSheet>
  );
}

const IDENTIFIERS = [
  ["wamid", "Message"],
  ["wa_id", "Phone"],
  ["user_id", "User"],
  ["phone_number_id", "Your number"],
] as const;
const MAX_ERRORS = 5;

function EventFacts({ event }: { event: EventDetail }): ReactNode {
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

function EventDestinations({ event }: { event: EventDetail }): ReactNode {
  const { deliveries, skipped_endpoints: skipped } = event;
  return (
    <SheetSection title={deliveries.length > 0 ? "Where it went" : "It went nowhere"}>
      {deliveries.length > 0 && (
        <Card>
          <DeliveriesTable label="Deliveries of this event" of="event" deliveries={deliveries} />
        </Card>
      )}
      {skipped.length > 0 && (
        <ul className="space-y-1">
          {skipped.map(({ endpoint_id, reason, explanation }) => (
            <li key={endpoint_id} className="wrap-anywhere">
              Not sent to <EndpointName linked id={endpoint_id} />.{" "}
              <span className="text-muted">{explanation}</span>{" "}
              {reason === "filtered_out" && (
                <Link href={editorHref(endpoint_id, event.id)} className="link">
                  See the filter with this event
                </Link>
              )}
            </li>
          ))}
        </ul>
      )}
      {deliveries.length + skipped.length === 0 && (
        <p className="text-muted">
          This workspace has no{" "}
          <Link href="/endpoints" className="link">
            endpoints
          </Link>
          . Events are stored all the same, and can be replayed to one that is added later.
        </p>
      )}
    </SheetSection>
  );
}
