"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { endpointName, useEndpoints } from "./use-endpoints";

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
