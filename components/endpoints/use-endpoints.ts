import type { UseQueryResult } from "@tanstack/react-query";
import { useApiQuery, type ApiQueryOptions } from "@/components/api/use-api";
import { formatDuration } from "@/components/ui/format";
import type { Page } from "@/components/ui/list-card";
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
