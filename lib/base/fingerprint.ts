import { hash } from "node:crypto";

/**
 * Shown in place of a secret that is never read back, so that whoever holds one can tell whether it is the stored
 * one. Its owner's id is a salt, so that two owners do not show that they share a secret.
 */
export function fingerprintOf(ownerId: string, secret: string): string {
  return hash("sha256", `${ownerId}:${secret}`).slice(0, 12);
}
