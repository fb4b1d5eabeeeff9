"use client";

import { Fragment, type ReactNode } from "react";
import { useApiQuery } from "@/components/api/use-api";
import { isUnfinished } from "@/components/deliveries/delivery-status";
import { CopyId } from "@/components/ui/copy";
import { QueryState } from "@/components/ui/query-state";
import { RowSheet, type RowSelection } from "@/components/ui/row-sheet";
import { EventDestinations } from "./event-destinations";
import { EventFacts } from "./event-facts";
import { EventPayload } from "./event-payload";

export function EventSheet(selection: RowSelection): ReactNode {
  const { selectedId } = selection;
  const query = useApiQuery(
    "/v1/events/{id}",
    { path: { id: selectedId ?? "" }, query: { include_raw: false } },
    {
      enabled: selectedId !== null,
      gcTime: 0,
      refetchInterval: ({ state }) => (state.data?.deliveries.some(isUnfinished) ? 2000 : false),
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
