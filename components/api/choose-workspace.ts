import type { Me } from "@/lib/access/account/schemas";
import { isOutOfReach } from "./api-error";
import { api } from "./client";
import { lastUsedWorkspaceId } from "./workspace";

/** The parameters by which a page's address names one thing, and where the API has it. */
const SUBJECTS = [
  ["delivery", "/v1/webhook-deliveries/{id}"],
  ["event", "/v1/events/{id}"],
  ["conversation", "/v1/conversations/{id}"],
  ["connection", "/v1/connections/{id}"],
  ["endpoint_id", "/v1/webhooks/{id}"],
] as const;

/** Which of these workspaces has the thing that the page's address is about, if it is about one. */
async function findHome(workspaceIds: string[]): Promise<string | undefined> {
  const query = new URLSearchParams(location.search);
  const [, endpointId] = /^\/endpoints\/([^/]+)/.exec(location.pathname) ?? [];
  if (endpointId) query.set("endpoint_id", endpointId);
  const [name, path] = SUBJECTS.find(([parameter]) => query.get(parameter)) ?? [];
  if (!name || !path) return undefined;

  const [id = ""] = query.get(name)?.split(",") ?? [];
  for (const workspaceId of workspaceIds) {
    try {
      await api.get(path, { path: { id } }, { workspaceId });
      return workspaceId;
    } catch (error) {
      if (!isOutOfReach(error)) throw error;
    }
  }
  return undefined;
}

/** The person in the workspace that they used last, or else in the first that they joined. */
export function getMeAnywhere(): Promise<Me> {
  return api.get("/v1/me", {}, { workspaceId: lastUsedWorkspaceId() }).catch((error: unknown) => {
    if (!isOutOfReach(error)) throw error;
    return api.get("/v1/me", {}, { workspaceId: null });
  });
}

/**
 * The person in the right workspace for an address that names none. Only their memberships are searched, since
 * every link that Postern makes names its workspace, and so does not come here.
 */
export async function chooseWorkspace(): Promise<Me> {
  const me = await getMeAnywhere();
  const others = me.workspaces.map(({ id }) => id).filter((id) => id !== me.workspace.id);
  const home = others.length > 0 ? await findHome([me.workspace.id, ...others]) : undefined;
  return home && home !== me.workspace.id ? api.get("/v1/me", {}, { workspaceId: home }) : me;
}
