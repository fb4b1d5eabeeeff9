"use client";

import { Send } from "lucide-react";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { apiUrl } from "@/components/api/urls";
import { useCursorList } from "@/components/api/use-api";
import { ReplayButton } from "@/components/replays/replay-dialog";
import { ExportButton } from "@/components/shared/export-button";
import { ButtonLink } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-header";
import { ListCard } from "@/components/ui/paged-list";
import { EmptyState, NoMatchState } from "@/components/ui/states";
import { DeliveriesTable } from "./deliveries-table";
import { apiQueryOf, DeliveryFilterBar, useDeliveryFilters } from "./delivery-filters";
import { DeliverySheet } from "./delivery-sheet";
import { HeldEndpoints } from "./held-endpoints";
import { draftFromFilters, notesOnFilters } from "./replay-from-filters";
import { EmptyPage, PAGE_SIZE, ShortPageNote } from "./search-reach";

export function DeliveriesPage(): ReactNode {
  const filters = useDeliveryFilters();
  const [selectedId, select] = useQueryState("delivery");
  // The rows hold still under the inspector, so that stepping through them skips none.
  const isLive = selectedId === null;
  const query = apiQueryOf(filters.params);
  const list = useCursorList(
    "/v1/webhook-deliveries",
    { query: { ...query, limit: PAGE_SIZE } },
    {
      // A page that took several calls is reloaded that much less often, so a search costs no more than a list.
      refetchInterval: ({ state }) => isLive && 3000 * (state.data?.calls ?? 1),
      refetchOnWindowFocus: isLive,
    },
  );

  return (
    <>
      <PageHeader
        title="Deliveries"
        description="Each is one chain of attempts to bring one event to one endpoint."
        actions={
          <>
            <ExportButton list="deliveries" href={apiUrl("/v1/exports/deliveries", { query })} />
            <ReplayButton initial={draftFromFilters(filters.params)} notes={notesOnFilters(filters.params)} />
          </>
        }
      />
      <HeldEndpoints ids={filters.params.endpoint_id} />
      <DeliveryFilterBar filters={filters} />
      <ListCard
        list={list}
        empty={
          <EmptyPage list={list}>
            {filters.isSet ? <NoMatchState noun="deliveries" onClear={filters.clear} /> : <NoDeliveries />}
          </EmptyPage>
        }
      >
        <DeliveriesTable
          label="Deliveries"
          deliveries={list.items}
          selectedId={selectedId}
          onSelect={select}
        />
        <ShortPageNote list={list} />
      </ListCard>
      <DeliverySheet list={list} selectedId={selectedId} onSelect={select} />
    </>
  );
}

function NoDeliveries(): ReactNode {
  return (
    <EmptyState
      icon={<Send />}
      title="No deliveries yet"
      action={<ButtonLink href="/endpoints">See the endpoints</ButtonLink>}
    >
      One appears here for each verified endpoint that subscribes to an event, the moment the event arrives.
    </EmptyState>
  );
}
