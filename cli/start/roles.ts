// Apart from the code that runs them, since every command loads this to describe `--role`.
export const ROLES = ["web", "worker"] as const;

export type Role = (typeof ROLES)[number];
