const STORAGE_KEY = "postern.workspace";

// Read once per page load, so that a switch in another tab cannot redirect this tab's requests.
let workspaceId: string | null | undefined;

export function currentWorkspaceId(): string | null {
  if (workspaceId === undefined) {
    const linked = /^[\w-]+$/.exec(new URLSearchParams(location.search).get("workspace")?.trim() ?? "");
    workspaceId = linked?.[0] ?? localStorage.getItem(STORAGE_KEY);
  }
  return workspaceId;
}

export function rememberWorkspace(id: string | null): void {
  workspaceId = id;
  if (id) localStorage.setItem(STORAGE_KEY, id);
  else localStorage.removeItem(STORAGE_KEY);
}

/** Loads the console afresh, so that nothing cached from one workspace can show in another. */
export function switchWorkspace(id: string): void {
  localStorage.setItem(STORAGE_KEY, id);
  location.assign(new URL("/", location.href));
}
