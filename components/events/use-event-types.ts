import type { UseQueryResult } from "@tanstack/react-query";
import { useApiQuery } from "@/components/api/use-api";
import type { Page } from "@/components/ui/list-card";
import type { EventType } from "@/lib/log/events/schemas";

export function useEventTypes(): UseQueryResult<Page<EventType>> {
  return useApiQuery("/v1/event-types", {}, { staleTime: Infinity });
}

export function groupEventTypes(types: readonly EventType[]): [group: string, types: EventType[]][] {
  const groups = new Set(types.map(({ group }) => group));
  return [...groups].map((group) => [group, types.filter((type) => type.group === group)]);
}

export function searchEventTypes(types: readonly EventType[], search: string): EventType[] {
  const words = search.toLowerCase().split(/\s+/);
  return types.filter(({ name, group, description, meta_field }) => {
    const text = [name, group, description, meta_field].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
