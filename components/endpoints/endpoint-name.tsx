"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { endpointName, useEndpoints } from "./use-endpoints";

export function EndpointName({ id, linked }: { id: string; linked?: boolean }): ReactNode {
  const page = useEndpoints().data;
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
