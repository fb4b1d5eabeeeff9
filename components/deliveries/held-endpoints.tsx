"use client";

import type { ReactNode } from "react";
import { endpointName, useEndpoints } from "@/components/shared/endpoints";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { formatCount } from "@/components/ui/format";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";

const MAX_NOTICES = 3;

function holdOn({ status, circuit }: Endpoint): string | undefined {
  if (status === "disabled") return "is paused";
  if (status === "pending_verification") return "is not verified";
  return circuit === "open" ? "keeps failing, so its circuit is open" : undefined;
}

/** Says why deliveries are waiting, for the endpoints in `ids`, or for all when it is empty. */
export function HeldEndpoints({ ids }: { ids: string[] }): ReactNode {
  const endpoints = useEndpoints({ refetchInterval: 5000 }).data?.data ?? [];
  return endpoints
    .filter((endpoint) => holdOn(endpoint) && endpoint.backlog.size > 0)
    .filter(({ id }) => ids.length === 0 || ids.includes(id))
    .slice(0, MAX_NOTICES)
    .map((endpoint) => (
      <Callout
        key={endpoint.id}
        tone={endpoint.status === "active" ? "danger" : "warning"}
        title={`${endpointName(endpoint)} ${holdOn(endpoint)}`}
        action={<ButtonLink href={`/endpoints/${endpoint.id}`}>Open the endpoint</ButtonLink>}
      >
        {formatCount(endpoint.backlog.size, "delivery is", "deliveries are")} waiting for it.
      </Callout>
    ));
}
