import { inWorkspace } from "@/components/ui/link";

// A page load belongs to one workspace: the one in its URL. So no cache or form can outlive a switch, and
// nothing that another tab does can redirect this tab's requests.

const LAST_USED = "postern.workspace";

let workspaceId: string | null | undefined;
let isSettled = false;

/** The workspace that a query string names. What could not go in a header is not an id. */
export function workspaceIn(query: URLSearchParams): string | null {
  return /^[\w-]+$/.exec(query.get("workspace")?.trim().toLowerCase() ?? "")?.[0] ?? null;
}

/** Null until one has been chosen for an address that names none. */
export function currentWorkspaceId(): string | null {
  if (workspaceId === undefined) workspaceId = workspaceIn(new URLSearchParams(location.search));
  return workspaceId;
}

export function lastUsedWorkspaceId(): string | null {
  return localStorage.getItem(LAST_USED);
}

/** Only the first call counts, so that a tab in the background does not keep calling itself the last used. */
export function settleInWorkspace(id: string): void {
  if (isSettled) return;
  isSettled = true;
  workspaceId = id;
  localStorage.setItem(LAST_USED, id);
}

/** Loads the console afresh in a workspace. The server decides whether this person may enter it. */
export function switchWorkspace(id: string, path = "/"): void {
  location.assign(new URL(inWorkspace(path, id), location.href));
}

/** Loads the console afresh. A link can ask for any `destination`, so only this origin is followed. */
export function enterConsole(destination = "/"): void {
  const url = URL.parse(destination, location.origin);
  location.replace(url?.origin === location.origin ? url : "/");
}
