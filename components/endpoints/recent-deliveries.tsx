"use client";

import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/use-api";
import { DeliveriesTable } from "@/components/deliveries/deliveries-table";
import { ButtonLink } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { QueryState } from "@/components/ui/query-state";

export function RecentDeliveries({ endpointId }: { endpointId: string }): ReactNode {
  const query = useApiQuery(
    "/v1/webhook-deliveries",
    { query: { endpoint_id: [endpointId], limit: 5 } },
    { refetchInterval: 3000 },
  );
  const all = `/deliveries?endpoint_id=${endpointId}`;
  return (
    <Section
      flush
      title="Recent deliveries"
      actions={
        <>
          <ButtonLink size="sm" href={`${all}&status=dead`}>
            See dead ones
          </ButtonLink>
          <ButtonLink size="sm" href={all}>
            See all
          </ButtonLink>
        </>
      }
    >
      <QueryState query={query}>
        {({ data }) =>
          data.length > 0 ? (
            <DeliveriesTable label="Recent deliveries" of="endpoint" deliveries={data} />
          ) : (
            <p className="p-6 text-center text-muted">No event has been queued for this endpoint yet.</p>
          )
        }
      </QueryState>
    </Section>
  );
}
