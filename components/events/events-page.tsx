"use client";

import { Activity } from "lucide-react";
import { useQueryState } from "nuqs";
import { useState, type ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { apiUrl } from "@/components/api/urls";
import { useCursorList } from "@/components/api/use-api";
import { ExportButton } from "@/components/shared/export-button";
import { ButtonLink } from "@/components/ui/button";
import { DataTable } from "@/components/ui/data-table";
import { PageHeader } from "@/components/ui/page-header";
import { ListCard } from "@/components/ui/paged-list";
import { EmptyState, NoMatchState } from "@/components/ui/states";
import { phoneDigits } from "@/lib/whatsapp/phone-spellings";
import { EVENT_COLUMNS } from "./event-columns";
import { EventFilterBar, useEventFilters, type EventFilterState } from "./event-filters";
import { EventSheet } from "./event-sheet";
import { TailControl } from "./live-tail";

export function EventsPage(): ReactNode {
  const filters = useEventFilters();
  const [selectedId, select] = useQueryState("event");
  const [paused, setPaused] = useState(false);
  const isLive = !paused && selectedId === null;
  const list = useCursorList(
    "/v1/events",
    { query: { ...filters.params, include_raw: false, include_outcome: true } },
    // The stream tells of new events, but not of their deliveries or repeats.
    { refetchInterval: isLive && 3000, refetchOnWindowFocus: isLive, refetchOnReconnect: isLive },
  );

  function showNews(): void {
    if (selectedId === null && !list.paging.hasNewer) void list.query.refetch({ cancelRefetch: false });
  }

  return (
    <>
      <PageHeader
        title="Events"
        description="Everything that has come in, once each and in order."
        actions={
          <>
            <TailControl paused={paused} onPausedChange={setPaused} onNews={showNews} />
            <ExportButton list="events" href={apiUrl("/v1/exports/events", { query: filters.params })} />
          </>
        }
      />
      <EventFilterBar filters={filters} />
      <ListCard list={list} empty={filters.isSet ? <NoMatches filters={filters} /> : <NoEvents />}>
        <DataTable
          label="Events"
          columns={EVENT_COLUMNS}
          rows={list.items}
          rowId={({ id }) => id}
          selectedId={selectedId}
          onRowSelect={({ id }) => select(id)}
        />
      </ListCard>
      <EventSheet list={list} selectedId={selectedId} onSelect={select} />
    </>
  );
}

/** Shorter than this, digits are more likely a seq. */
const SHORTEST_PHONE_NUMBER = 6;

function NoMatches({ filters }: { filters: EventFilterState }): ReactNode {
  const { q } = filters.params;
  const isNational = !/\+|^00/.test(q) && (phoneDigits(q)?.length ?? 0) >= SHORTEST_PHONE_NUMBER;
  return (
    <NoMatchState noun="events" onClear={filters.clear}>
      {isNational
        ? "A phone number is found only in full, with its country code and no leading 0, as in +44 7700 900123."
        : q !== "" &&
          "The search takes a whole id, phone number or seq. It does not look at names or at the words of messages."}
    </NoMatchState>
  );
}

function NoEvents(): ReactNode {
  const { parent } = useMe();
  return (
    <EmptyState
      icon={<Activity />}
      title="Waiting for the first event"
      action={!parent && <ButtonLink href="/sources">See the sources</ButtonLink>}
    >
      It appears here the moment Meta posts it.
      {!parent && " A source can also send a sample, with no Meta account."}
    </EmptyState>
  );
}
