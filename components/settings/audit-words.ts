import type { AuditEntry } from "@/lib/access/audit/schemas";

export const AUDIT_FAMILIES = [
  { value: "endpoint.*", label: "Endpoints" },
  { value: "source.*", label: "Sources" },
  { value: "connection.*", label: "Connections" },
  { value: "replay.*", label: "Replays" },
  { value: "delivery.*", label: "Deliveries" },
  { value: "contact.*", label: "Contacts" },
  { value: "conversation.*", label: "Conversations" },
  { value: "message.*", label: "Messages" },
  { value: "settings.*", label: "Settings" },
  { value: "alert.*", label: "Alerts" },
  { value: "api_key.*", label: "API keys" },
  { value: "member.*", label: "Members" },
  { value: "invitation.*", label: "Invitations" },
  { value: "account.*", label: "Accounts" },
  { value: "workspace.*", label: "Workspace" },
];

/** `endpoint.secret_rotated` reads "Endpoint secret rotated". */
export function describeAction({ action }: AuditEntry): string {
  const words = action.replace(/^api_/, "API ").replace(/[._]/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function detailsOf({ details }: AuditEntry): [name: string, value: string][] {
  return Object.entries(details).map(([name, value]) => [
    name.replaceAll("_", " "),
    [value].flat().join(", ") || "none",
  ]);
}
