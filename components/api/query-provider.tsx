"use client";

import { QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { ApiError, isOutOfReach } from "./api-error";

/** A cache in which a 403 or 404 takes the place of the data, until a later answer takes the place of that. */
function createQueryCache(): QueryCache {
  const refusals = new WeakMap<object, Error>();
  const cache = new QueryCache({
    onSettled: (_data, error, query) => {
      if (!error || !isOutOfReach(error)) return void refusals.delete(query);
      refusals.set(query, error);
      query.setState({ data: undefined });
    },
  });
  // A query with no data goes back to loading at each poll, and a list then shows its previous rows.
  cache.subscribe((event) => {
    const error = event.type === "updated" && event.action.type === "fetch" && refusals.get(event.query);
    if (error) event.query.setState({ status: "error", error });
  });
  return cache;
}

function createQueryClient(): QueryClient {
  return new QueryClient({
    queryCache: createQueryCache(),
    defaultOptions: {
      // Postern often runs on this very machine, so being offline is no reason to hold a request back.
      queries: {
        networkMode: "always",
        staleTime: 2000,
        retry: (failures, error) => failures < 1 && error instanceof ApiError && error.code === "unavailable",
      },
      // What a mutation sent or got back can be a secret, so it is dropped with its component.
      mutations: { networkMode: "always", gcTime: 0 },
    },
  });
}

export function QueryProvider({ children }: { children: ReactNode }): ReactNode {
  const [client] = useState(createQueryClient);
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}
