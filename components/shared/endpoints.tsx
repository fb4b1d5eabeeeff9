"use client";

import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { withQuery } from "@/components/api/urls";
import { useApiQuery, type ApiQueryOptions } from "@/components/api/use-api";
import { MultiSelectFilter } from "@/components/ui/filter-bar";
import { formatDuration } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import type { Page } from "@/components/ui/paged-list";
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

/** The editor of an endpoint's filter and transform, with an event to try them on. */
export function editorHref(endpointId: string, eventId?: string): string {
  return withQuery(`/endpoints/${endpointId}/editor`, { event: eventId });
}

export function oldestWait({ backlog: { age_seconds } }: Endpoint): string {
  if (age_seconds === null) return "–";
  return age_seconds === 0 ? "<1 s" : formatDuration(age_seconds * 1000);
}

const MAX_NAME_LENGTH = 60;
const URL_TAIL_LENGTH = 20;

/** Short enough for a title, a row or a sentence. A URL keeps its end, which tells it from its neighbours. */
export function endpointName({ description, url }: Pick<Endpoint, "description" | "url">): string {
  const name = description || url.replace(/^https?:\/\//, "");
  const letters = [...name];
  if (letters.length <= MAX_NAME_LENGTH) return name;
  const tail = description ? "" : name.slice(-URL_TAIL_LENGTH);
  return `${letters
    .slice(0, MAX_NAME_LENGTH - tail.length - 1)
    .join("")
    .trimEnd()}…${tail}`;
}

export function useListedEndpoint(id: string): { endpoint: Endpoint | undefined; isDeleted: boolean } {
  // An id that the list lacks may be of an endpoint that was added since the list was read.
  const page = useEndpoints({
    refetchInterval: ({ state }) =>
      id !== "" && !state.data?.data.some((candidate) => candidate.id === id) && 10_000,
  }).data;
  const endpoint = page?.data.find((candidate) => candidate.id === id);
  return { endpoint, isDeleted: id !== "" && !endpoint && page?.next_cursor === null };
}

export function EndpointName({ id, linked }: { id: string; linked?: boolean }): ReactNode {
  const { endpoint, isDeleted } = useListedEndpoint(id);
  if (!endpoint) {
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
