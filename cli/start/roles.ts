export const ROLES = ["web", "worker"] as const;

export type Role = (typeof ROLES)[number];
