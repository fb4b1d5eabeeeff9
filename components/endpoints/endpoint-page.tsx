"use client";

import type { ReactNode } from "react";
import { useCan } from "@/components/api/me";
import { useApiQuery } from "@/components/api/use-api";
import { DeliveriesTable } from "@/components/deliveries/deliveries-table";
import { endpointName, EndpointStatusBadge, useEndpoint } from "@/components/shared/endpoints";
import { EndpointStats } from "@/components/stats/stats-charts";
import { ButtonLink } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { CopyId } from "@/components/ui/copy";
import { PageHeader } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/states";
import { EndpointActions } from "./endpoint-actions";
import { EndpointConfiguration, EndpointSigning } from "./endpoint-details";
import { EndpointHealth } from "./endpoint-health";

export function EndpointPage({ id }: { id: string }): ReactNode {
  const query = useEndpoint(id);
  const canOperate = useCan("operate");
  const found = query.data;
  return (
    <>
      <PageHeader
        back={{ href: "/endpoints", label: "Endpoints" }}
        title={found ? endpointName(found) : "Endpoint"}
        badge={found && <EndpointStatusBadge endpoint={found} />}
        description={found && <CopyId value={found.url} />}
        actions={found && canOperate && <EndpointActions endpoint={found} />}
      />
      <QueryState query={query}>
        {(endpoint) => (
          <>
            <EndpointHealth endpoint={endpoint} />
            <RecentDeliveries endpointId={endpoint.id} />
            <EndpointStats endpointId={endpoint.id} />
            <div className="grid gap-5 lg:grid-cols-2">
              <EndpointConfiguration endpoint={endpoint} />
              <EndpointSigning endpoint={endpoint} />
            </div>
          </>
        )}
      </QueryState>
    </>
  );
}

function RecentDeliveries({ endpointId }: { endpointId: string }): ReactNode {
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
