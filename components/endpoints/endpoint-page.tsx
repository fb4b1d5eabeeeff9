"use client";

import type { ReactNode } from "react";
import { useCan } from "@/components/api/me";
import { EndpointStats } from "@/components/stats/endpoint-stats";
import { CopyId } from "@/components/ui/copy";
import { PageHeader } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/query-state";
import { EndpointActions } from "./endpoint-actions";
import { EndpointConfiguration, EndpointSigning } from "./endpoint-details";
import { EndpointHealth } from "./endpoint-health";
import { EndpointStatusBadge } from "./endpoint-status";
import { RecentDeliveries } from "./recent-deliveries";
import { endpointName, useEndpoint } from "./use-endpoints";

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
