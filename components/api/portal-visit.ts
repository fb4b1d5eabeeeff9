import type { Me } from "@/lib/access/account/schemas";

// Once a visit has ended, the server no longer knows whose it was. So the browser remembers whom to ask for another.
const HOST = "postern.portal-host";
const CLIENT = "postern.portal-client";

/** Someone with an account takes the place of an earlier visitor. */
export function noteWhoIsHere({ portal_ends_at, workspace, parent }: Me): void {
  if (portal_ends_at && parent) {
    localStorage.setItem(HOST, parent.name);
    localStorage.setItem(CLIENT, workspace.id);
  } else {
    localStorage.removeItem(HOST);
    localStorage.removeItem(CLIENT);
  }
}

/** The name of whoever gave out the link of this browser's last visit. */
export function portalHost(): string | null {
  return localStorage.getItem(HOST);
}

/** Whether the last person here was a visitor of this workspace or, with null, of any. */
export function wasVisiting(workspaceId: string | null): boolean {
  const clientId = localStorage.getItem(CLIENT);
  return clientId !== null && clientId === (workspaceId ?? clientId);
}
