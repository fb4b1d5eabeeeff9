import { hash } from "node:crypto";
import { ulidToUUID, uuidToULID } from "ulid";
import type { Vault } from "@/lib/base/vault";

/**
 * Gives the row id for a part's key. It depends on nothing else, so a message keeps its id in any order of
 * arrival and through a rebuild. It is keyed because a wamid encodes a phone number.
 */
export function messageRowIds(vault: Vault, workspaceId: string): (key: string) => string {
  const prefix = vault.keyFor("message ids").toString("hex") + workspaceId;
  return (key) => {
    const hex = hash("sha256", prefix + key);
    return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20, 32)}`;
  };
}

export function toMessageId(rowId: string): string {
  return `msg_${uuidToULID(rowId)}`;
}

/** Undefined for what is not a message's id. */
export function toRowId(messageId: string): string | undefined {
  const ulid = /^msg_([0-7][0-9A-HJKMNP-TV-Z]{25})$/.exec(messageId)?.[1];
  return ulid && ulidToUUID(ulid).toLowerCase();
}
