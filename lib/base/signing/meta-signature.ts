import { createHmac, timingSafeEqual } from "node:crypto";

export const META_SIGNATURE_HEADER = "x-hub-signature-256";

function digest(appSecret: string, body: Uint8Array | string): Buffer {
  return createHmac("sha256", appSecret).update(body).digest();
}

export function signAsMeta(appSecret: string, body: Uint8Array | string): string {
  return `sha256=${digest(appSecret, body).toString("hex")}`;
}

export function isSignedByMeta(header: string | undefined, body: Uint8Array, appSecrets: string[]): boolean {
  const hex = /^sha256=([0-9a-f]{64})$/i.exec(header?.trim() ?? "")?.[1];
  if (hex === undefined) return false;
  const claimed = Buffer.from(hex, "hex");
  return appSecrets.some((secret) => timingSafeEqual(claimed, digest(secret, body)));
}
