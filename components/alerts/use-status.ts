import type { UseQueryResult } from "@tanstack/react-query";
import { useApiQuery } from "@/components/api/use-api";
import type { Status } from "@/lib/monitoring/alerts/schemas";

export function useStatus(): UseQueryResult<Status> {
  return useApiQuery("/v1/status", {}, { refetchInterval: 3000 });
}
