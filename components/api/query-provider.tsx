"use client";

import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { ApiError } from "./api-error";
import { withQuery } from "./urls";

export function isSignedOut(error: unknown): boolean {
  return error instanceof ApiError && error.status === 401;
}

function signInAgain(error: unknown): void {
  if (!isSignedOut(error) || location.pathname === "/sign-in") return;
  const here = location.pathname + location.search;
  location.replace(withQuery("/sign-in", { callbackUrl: here === "/" ? undefined : here }));
}

function createQueryClient(): QueryClient {
  return new QueryClient({
    queryCache: new QueryCache({ onError: signInAgain }),
    mutationCache: new MutationCache({ onError: signInAgain }),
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
