"use client";

import { RotateCcw } from "lucide-react";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useCursorList } from "@/components/api/use-api";
import { EndpointFilter } from "@/components/shared/endpoints";
import { ButtonLink } from "@/components/ui/button";
import { FilterBar } from "@/components/ui/filter-bar";
import { PageHeader } from "@/components/ui/page-header";
import { ListCard } from "@/components/ui/paged-list";
import { EmptyState, NoMatchState } from "@/components/ui/states";
import { parseAsList } from "@/components/ui/url-filters";
import { ReplayButton } from "./replay-dialog";
import { BLANK_DRAFT } from "./replay-draft";
import { ReplayRow } from "./replay-row";

export function ReplaysPage(): ReactNode {
  const [endpointIds, setEndpointIds] = useQueryState("endpoint_id", parseAsList);

  const list = useCursorList(
    "/v1/replays",
    { query: { endpoint_id: endpointIds } },
    {
      refetchInterval: ({ state }) =>
        state.data?.data.some(({ finished_at }) => finished_at === null) ? 1000 : 5000,
    },
  );
  const clear = endpointIds.length > 0 ? () => void setEndpointIds(null) : undefined;

  return (
    <>
      <PageHeader
        title="Replays"
        description="Events sent again in bulk. They are retried like any delivery, and live events go first."
        actions={<ReplayButton initial={{ ...BLANK_DRAFT, endpointId: endpointIds[0] ?? "" }} />}
      />
      <FilterBar onClear={clear}>
        <EndpointFilter value={endpointIds} onChange={setEndpointIds} />
      </FilterBar>
      <ListCard list={list} empty={clear ? <NoMatchState noun="replays" onClear={clear} /> : <NoReplays />}>
        <ul aria-label="Replays" className="divide-y">
          {list.items.map((replay) => (
            <ReplayRow key={replay.id} replay={replay} />
          ))}
        </ul>
      </ListCard>
    </>
  );
}

function NoReplays(): ReactNode {
  return (
    <EmptyState
      icon={<RotateCcw />}
      title="No replays yet"
      action={
        <ButtonLink href="/deliveries?status=dead&resolution=open">Look for dead deliveries</ButtonLink>
      }
    >
      After an outage, or for a new endpoint, any event inside the retention window can be sent again.
    </EmptyState>
  );
}
