"use client";

import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError } from "@/components/api/api-error";
import { useCan } from "@/components/api/me";
import { withQuery } from "@/components/api/urls";
import { useApiQuery } from "@/components/api/use-api";
import { DeliveriesTable } from "@/components/deliveries/deliveries-table";
import { EndpointStatusBadge } from "@/components/shared/endpoint-condition";
import { endpointName, useEndpoint } from "@/components/shared/endpoints";
import { EndpointStats } from "@/components/stats/stats-charts";
import { ButtonLink } from "@/components/ui/button";
import { Card, Section } from "@/components/ui/card";
import { CopyId } from "@/components/ui/copy";
import { PageHeader } from "@/components/ui/page-header";
import { EmptyState, QueryState } from "@/components/ui/states";
import { EndpointActions } from "./endpoint-actions";
import { EndpointConfiguration, EndpointSigning } from "./endpoint-details";
import { EndpointHealth } from "./endpoint-health";
import { CopyNotice, EndpointByClient } from "./shared-endpoint";

export function EndpointPage({ id }: { id: string }): ReactNode {
  const query = useEndpoint(id);
  const canOperate = useCan("operate");
  const found = query.data;
  const isGone = query.error instanceof ApiError && query.error.status === 404;
  return (
    <>
      <PageHeader
        back={{ href: "/endpoints", label: "Endpoints" }}
        title={found ? endpointName(found) : "Endpoint"}
        badge={found && <EndpointStatusBadge endpoint={found} />}
        description={found && <CopyId value={found.url} />}
        actions={found && canOperate && !found.parent_endpoint_id && <EndpointActions endpoint={found} />}
      />
      {isGone ? (
        <Gone id={id} />
      ) : (
        <QueryState query={query}>
          {(endpoint) => (
            <>
              <CopyNotice endpoint={endpoint} />
              <EndpointHealth endpoint={endpoint}>
                {endpoint.for_clients && !endpoint.parent_endpoint_id && (
                  <EndpointByClient endpointId={endpoint.id} />
                )}
              </EndpointHealth>
              <RecentDeliveries endpointId={endpoint.id} />
              <EndpointStats endpointId={endpoint.id} />
              <div className="grid gap-5 lg:grid-cols-2">
                <EndpointConfiguration endpoint={endpoint} />
                {!endpoint.parent_endpoint_id && <EndpointSigning endpoint={endpoint} />}
              </div>
            </>
          )}
        </QueryState>
      )}
    </>
  );
}

function Gone({ id }: { id: string }): ReactNode {
  return (
    <Card role="status">
      <EmptyState
        icon={<Trash2 />}
        tone="neutral"
        title="This endpoint has been deleted"
        action={
          <ButtonLink href={withQuery("/deliveries", { endpoint_id: id })}>See its deliveries</ButtonLink>
        }
      >
        Nothing more is sent to it, and its deliveries stay on record. If you did not expect this, check the
        address and the workspace.
      </EmptyState>
    </Card>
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
