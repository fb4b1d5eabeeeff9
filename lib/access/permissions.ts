export const ROLES = ["owner", "operator", "viewer"] as const;
export const KEY_SCOPES = ["read", "write", "send"] as const;

/** `operate` covers sources, endpoints and replays; `configure`, settings and API keys; `own`, members. */
export const PERMISSIONS = ["read", "operate", "configure", "own"] as const;

export type Role = (typeof ROLES)[number];
export type KeyScope = (typeof KEY_SCOPES)[number];
export type Permission = (typeof PERMISSIONS)[number];

export type Actor =
  | { type: "user"; id: string; name: string; role: Role }
  | { type: "portal"; id: string; name: string; role: Role }
  | { type: "api_key"; id: string; name: string; scope: KeyScope }
  | { type: "system"; id: null; name: string };

const GRANTS: Record<Role | KeyScope, readonly Permission[]> = {
  owner: PERMISSIONS,
  operator: ["read", "operate"],
  viewer: ["read"],
  write: ["read", "operate", "configure"],
  read: ["read"],
  // The few routes that such a key may call say so themselves.
  send: [],
};

export function permissionsOf(actor: Actor): readonly Permission[] {
  if (actor.type === "system") return PERMISSIONS;
  return GRANTS[actor.type === "api_key" ? actor.scope : actor.role];
}
