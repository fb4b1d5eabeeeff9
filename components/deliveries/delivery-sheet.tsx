"use client";

import type { ReactNode } from "react";
import { useCan } from "@/components/api/me";
import { useApiQuery } from "@/components/api/use-api";
import { DeliveryReplayActions } from "@/components/replays/delivery-replay-actions";
import { CopyId } from "@/components/ui/copy";
import { QueryState } from "@/components/ui/query-state";
import { RowSheet, type RowSelection } from "@/components/ui/row-sheet";
import { DeliveryDetail } from "./delivery-detail";
import { isUnfinished } from "./delivery-status";

/** The per-attempt inspector. */
export function DeliverySheet(selection: RowSelection): ReactNode {
  const { selectedId, onSelect } = selection;
  const query = useApiQuery(
    "/v1/webhook-deliveries/{id}",
    { path: { id: selectedId ?? "" } },
    {
      enabled: selectedId !== null,
      refetchInterval: ({ state }) => (state.data && isUnfinished(state.data) ? 1000 : false),
    },
  );
  const delivery = query.data;
  const mayReplay = useCan("operate");

  return (
    <RowSheet
      {...selection}
      title={delivery ? `Delivery of ${delivery.event_type}` : "Delivery"}
      description={selectedId && <CopyId value={delivery?.id ?? selectedId} />}
      footer={mayReplay && delivery && <DeliveryReplayActions delivery={delivery} onReplayed={onSelect} />}
    >
      <QueryState query={query}>
        {(found) => <DeliveryDetail key={found.id} delivery={found} onSelect={onSelect} />}
      </QueryState>
    </RowSheet>
  );
}
