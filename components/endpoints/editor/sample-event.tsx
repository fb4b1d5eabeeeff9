"use client";

import type { UseQueryResult } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { parseAsString, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { useApiQuery } from "@/components/api/use-api";
import { EventPayload } from "@/components/events/event-payload";
import { summarizeEvent } from "@/components/events/summarize-event";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { Select } from "@/components/ui/input";
import { Link } from "@/components/ui/link";
import type { Page } from "@/components/ui/paged-list";
import { QueryState } from "@/components/ui/states";
import type { Endpoint, FilterTrial } from "@/lib/delivery/endpoints/schemas";
import type { Envelope } from "@/lib/log/events/schemas";

const MAX_SUMMARY_LENGTH = 60;

interface Sample {
  id: string | undefined;
  choose: (id: string) => void;
  recent: UseQueryResult<Page<Envelope>>;
}

/** The event in the address, or else the newest. The list holds still, so that the event does while one types. */
export function useSample({ event_types }: Endpoint): Sample {
  const [chosen, choose] = useQueryState("event", parseAsString);
  const recent = useApiQuery(
    "/v1/events",
    { query: { type: event_types.includes("*") ? undefined : event_types, include_raw: false, limit: 50 } },
    {
      staleTime: Infinity,
      gcTime: 0,
      refetchInterval: ({ state }) => !state.data?.data.some(({ erased }) => !erased) && 3000,
    },
  );
  return { id: chosen || recent.data?.data.find(({ erased }) => !erased)?.id, choose, recent };
}

interface SampleEventProps {
  sample: Sample;
  trial: FilterTrial | undefined;
  onRefresh: () => void;
}

export function SampleEvent({
  sample: { id, choose, recent },
  trial,
  onRefresh,
}: SampleEventProps): ReactNode {
  const { parent } = useMe();
  const events = recent.data?.data.filter(({ erased }) => !erased) ?? [];
  const keptOut = new Set(trial?.events.filter(({ matches }) => !matches).map((event) => event.id));

  function labelOf(event: Envelope): string {
    const name = `#${event.seq} ${event.type}${keptOut.has(event.id) ? " (filtered out)" : ""}`;
    return [name, [...summarizeEvent(event)].slice(0, MAX_SUMMARY_LENGTH).join("")]
      .filter(Boolean)
      .join(" · ");
  }

  return (
    <Section
      title="Event"
      description="A real one, of the types that this endpoint takes."
      actions={
        <Button size="sm" onClick={onRefresh}>
          <RefreshCw />
          Load newer
        </Button>
      }
    >
      <QueryState query={recent}>
        {() =>
          id ? (
            <div className="space-y-2">
              <Select aria-label="Event to try" value={id} onChange={({ target }) => choose(target.value)}>
                {!events.some((event) => event.id === id) && <option>{id}</option>}
                {events.map((event) => (
                  <option key={event.id} value={event.id}>
                    {labelOf(event)}
                  </option>
                ))}
              </Select>
              <EventPayload key={id} id={id} className="max-h-52" />
            </div>
          ) : (
            <p className="text-muted">
              There is no such event yet. Write to one of your numbers
              {!parent && (
                <>
                  , or send a sample from{" "}
                  <Link href="/sources" className="link">
                    Sources
                  </Link>
                </>
              )}
              . What you have typed here is kept meanwhile.
            </p>
          )
        }
      </QueryState>
    </Section>
  );
}
