"use client";

import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useApiQuery, type ApiQueryOptions } from "@/components/api/use-api";
import { Badge } from "@/components/ui/badge";
import { MultiSelectFilter } from "@/components/ui/filter-bar";
import { formatDuration } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import type { Page } from "@/components/ui/paged-list";
import type { Tone } from "@/components/ui/tone";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";

export function useEndpoints(options?: ApiQueryOptions<Page<Endpoint>>): UseQueryResult<Page<Endpoint>> {
  return useApiQuery("/v1/webhooks", { query: { limit: 200 } }, { staleTime: 10_000, ...options });
}

export function useEndpoint(id: string): UseQueryResult<Endpoint> {
  return useApiQuery(
    "/v1/webhooks/{id}",
    { path: { id } },
    { refetchInterval: ({ state }) => (state.data ? 3000 : false) },
  );
}

export function oldestWait({ backlog: { age_seconds } }: Endpoint): string {
  if (age_seconds === null) return "–";
  return age_seconds === 0 ? "<1 s" : formatDuration(age_seconds * 1000);
}

export function endpointName({ description, url }: Pick<Endpoint, "description" | "url">): string {
  return description || url.replace(/^https?:\/\//, "");
}

export function EndpointName({ id, linked }: { id: string; linked?: boolean }): ReactNode {
  // An id that the list lacks may be of an endpoint that was added since the list was read.
  const page = useEndpoints({
    refetchInterval: ({ state }) => !state.data?.data.some((candidate) => candidate.id === id) && 10_000,
  }).data;
  const endpoint = page?.data.find((candidate) => candidate.id === id);
  if (!endpoint) {
    const isDeleted = page?.next_cursor === null;
    return (
      <span className="text-muted">{`${isDeleted ? "Deleted endpoint" : "Endpoint"} ${id.slice(0, 8)}`}</span>
    );
  }
  return linked ? (
    <Link href={`/endpoints/${id}`} title={endpoint.url} className="link">
      {endpointName(endpoint)}
    </Link>
  ) : (
    <span title={endpoint.url}>{endpointName(endpoint)}</span>
  );
}

type Health = Pick<Endpoint, "status" | "circuit">;

function lookOf({ status, circuit }: Health): [label: string, tone: Tone] {
  if (status === "disabled") return ["Paused", "neutral"];
  if (status === "pending_verification") return ["Not verified", "warning"];
  return circuit === "open" ? ["Circuit open", "danger"] : ["Active", "success"];
}

export function EndpointStatusBadge({ endpoint }: { endpoint: Health }): ReactNode {
  const [label, tone] = lookOf(endpoint);
  return (
    <Badge dot tone={tone}>
      {label}
    </Badge>
  );
}

export function EndpointFilter(props: { value: string[]; onChange: (ids: string[]) => void }): ReactNode {
  const endpoints = useEndpoints().data?.data ?? [];
  return (
    <MultiSelectFilter
      label="Endpoint"
      options={endpoints.map((endpoint) => ({ value: endpoint.id, label: endpointName(endpoint) }))}
      {...props}
    />
  );
}
