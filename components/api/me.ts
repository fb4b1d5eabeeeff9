import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { createContext, use, useEffect } from "react";
import type { Me } from "@/lib/access/account/schemas";
import type { Permission } from "@/lib/access/permissions";
import { isOutOfReach } from "./api-error";
import { chooseWorkspace } from "./choose-workspace";
import { api } from "./client";
import { noteWhoIsHere } from "./portal-visit";
import { onAccessRefused } from "./transport";
import { currentWorkspaceId, settleInWorkspace } from "./workspace";

export type { Me, Permission };

export const MeContext = createContext<Me | null>(null);

/** Who is signed in, and where. Console pages render only once this is known. */
export function useMe(): Me {
  const me = use(MeContext);
  if (!me) throw new Error("useMe() works only inside the console's layout.");
  return me;
}

export function useCan(permission: Permission): boolean {
  return useMe().permissions.includes(permission);
}

const ME_POLL_MS = 5000;

/**
 * The one check of whether this person may be in this tab's workspace, and as what: the server's answer, never
 * the list in `workspaces`. It is asked again every few seconds, and at once when any request is refused.
 */
export function useMeQuery(): UseQueryResult<Me> {
  const query = useQuery({
    queryKey: ["/v1/me"],
    queryFn: loadMe,
    // With nothing to show, each poll would put the spinner in the place of the error.
    refetchInterval: ({ state }) => (state.data || isOutOfReach(state.error) ? ME_POLL_MS : false),
  });
  const { refetch } = query;
  useEffect(() => onAccessRefused(() => void refetch({ cancelRefetch: false })), [refetch]);
  return query;
}

async function loadMe(): Promise<Me> {
  const me = await (currentWorkspaceId() ? api.get("/v1/me") : chooseWorkspace());
  settleInWorkspace(me.workspace.id);
  noteWhoIsHere(me);
  return me;
}
