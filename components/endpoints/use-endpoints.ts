import type { UseQueryResult } from "@tanstack/react-query";
import type { Page } from "@/components/api/client";
import { useApiQuery, type ApiQueryOptions } from "@/components/api/use-api";
import { formatDuration } from "@/components/ui/format";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";

export function useEndpoints(options?: ApiQueryOptions<Page<Endpoint>>): UseQueryResult<Page<Endpoint>> {
  return useApiQuery("/v1/webhooks", { limit: 200 }, { staleTime: 10_000, ...options });
}

export function useEndpoint(id: string): UseQueryResult<Endpoint> {
  return useApiQuery(
    `/v1/webhooks/${encodeURIComponent(id)}`,
    {},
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
