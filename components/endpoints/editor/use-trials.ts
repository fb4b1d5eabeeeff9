import { keepPreviousData, skipToken, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import type { Endpoint, FilterTrial, Preview } from "@/lib/delivery/endpoints/schemas";
import type { Code } from "./read-code";

/** Each input has a key of its own, so a late answer cannot take the place of a newer one. */
const AS_YOU_TYPE = { placeholderData: keepPreviousData, gcTime: 0 };

/** Asks nothing without `code`. */
export function useFilterTrial({ id, updated_at }: Endpoint, code?: Code): UseQueryResult<FilterTrial> {
  const body = code && { filter: code.filter };
  return useQuery({
    queryKey: ["filter trial", id, updated_at, body],
    queryFn: body
      ? ({ signal }) =>
          api.post("/v1/webhooks/{id}/try-filter", { path: { id }, body }, { signal, onlyReads: true })
      : skipToken,
    ...AS_YOU_TYPE,
  });
}

/** Asks nothing without both an event and `code`. */
export function usePreview(
  { id, updated_at }: Endpoint,
  eventId?: string,
  code?: Code,
): UseQueryResult<Preview> {
  const body = eventId && code && { event_id: eventId, ...code };
  return useQuery({
    queryKey: ["preview", id, updated_at, body],
    queryFn: body
      ? ({ signal }) =>
          api.post("/v1/webhooks/{id}/preview", { path: { id }, body }, { signal, onlyReads: true })
      : skipToken,
    ...AS_YOU_TYPE,
  });
}
