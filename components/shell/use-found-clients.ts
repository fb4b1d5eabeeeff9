import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import { useMe } from "@/components/api/me";
import type { ClientHealth } from "@/lib/monitoring/clients/schemas";

const LONGEST_SEARCH = 200;

/** The clients that the palette offers. Inside one, the parent's members are offered the others. */
export function useFoundClients(search: string): ClientHealth[] {
  const { workspace, parent } = useMe();
  const workspaceId = parent ? parent.id : workspace.id;
  const enabled = workspaceId !== null && search !== "" && search.length <= LONGEST_SEARCH;
  const { data, isPlaceholderData } = useQuery({
    queryKey: ["/v1/client-health", "palette", search],
    queryFn: ({ signal }) =>
      api.get("/v1/client-health", { query: { search, limit: 6 } }, { signal, workspaceId }),
    enabled,
    placeholderData: keepPreviousData,
  });
  // Enter must never open what only an earlier search found.
  const isStillFound = ({ name }: ClientHealth): boolean =>
    !isPlaceholderData || name.toLowerCase().includes(search.toLowerCase());
  return enabled && data
    ? data.data.filter((client) => client.id !== workspace.id && isStillFound(client))
    : [];
}
