import { createHash } from "node:crypto";

/** For API keys and one-time links. They are long and random, so a fast hash is enough. */
export function hashToken(token: string): string {
  return createHash("sha256").update(token).digest("hex");
}
