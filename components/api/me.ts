import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { createContext, use } from "react";
import { toast } from "sonner";
import type { Me } from "@/lib/access/account/schemas";
import type { Permission } from "@/lib/access/permissions";
import { ApiError } from "./api-error";
import { api } from "./client";
import { currentWorkspaceId, rememberWorkspace } from "./workspace";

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

export function useMeQuery(): UseQueryResult<Me> {
  return useQuery({ queryKey: ["/v1/me"], queryFn: loadMe, staleTime: 30_000 });
}

async function loadMe(): Promise<Me> {
  const asked = currentWorkspaceId();
  try {
    const me = await api.get("/v1/me");
    rememberWorkspace(me.workspace.id);
    return me;
  } catch (error) {
    const isNotMember = error instanceof ApiError && (error.status === 403 || error.status === 404);
    if (!asked || !isNotMember) throw error;
    if (location.search.includes(asked))
      toast.warning("That link is for a workspace that you are not a member of.");
    rememberWorkspace(null);
    return loadMe();
  }
}
