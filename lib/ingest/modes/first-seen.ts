import type { SqlRunner } from "@/lib/base/db/sql";
import { newId } from "@/lib/base/ids";
import type { Fact } from "@/lib/whatsapp/fact";
import { displayNumberOf, META_ID } from "@/lib/whatsapp/identifiers";
import { parseJson } from "@/lib/whatsapp/json/parse";
import type { Modes } from "./modes";

export interface FirstSeen {
  sourceId: string;
  wabaId: string;
  phoneNumberId: string;
  displayPhoneNumber: string | null;
}

/** Whether an account has a stored number matters only beside a direct one, so only then are the modes outdated. */
function insertFirstSeen(db: SqlRunner, workspaceId: string, numbers: string, now: Date): Promise<unknown> {
  return db.$queryRaw`
    WITH added AS (
      INSERT INTO connections (workspace_id, next_check_at, created_at, updated_at,
        id, source_id, waba_id, phone_number_id, display_phone_number)
      SELECT ${workspaceId}::uuid, ${now}::timestamptz, ${now}::timestamptz, ${now}::timestamptz, number.*
      FROM json_to_recordset(${numbers}) AS number(id text, "sourceId" text, "wabaId" text, "phoneNumberId" text, "displayPhoneNumber" text)
      WHERE EXISTS (SELECT FROM sources WHERE sources.id = number."sourceId")
      ON CONFLICT (workspace_id, phone_number_id) DO NOTHING
      RETURNING id
    )
    UPDATE log_heads SET modes_version = modes_version + 1
    WHERE workspace_id = ${workspaceId}::uuid AND EXISTS (SELECT FROM added)
      AND EXISTS (SELECT FROM connections WHERE workspace_id = ${workspaceId}::uuid AND mode = 'direct')`;
}

export function firstSeenIn({ connectedIds }: Modes, sourceId: string, facts: Fact[]): FirstSeen[] {
  let found: Map<string, FirstSeen> | undefined;
  for (const { phoneNumberId, wabaId, data } of facts) {
    if (phoneNumberId === null || connectedIds.has(phoneNumberId) || found?.has(phoneNumberId)) continue;
    if (wabaId === null || !META_ID.test(phoneNumberId) || !META_ID.test(wabaId)) continue;
    const displayPhoneNumber = displayNumberOf(parseJson(data));
    (found ??= new Map()).set(phoneNumberId, { sourceId, wabaId, phoneNumberId, displayPhoneNumber });
  }
  return found ? [...found.values()] : [];
}

/** In the commit of their first events, so that no event's number lacks a connection. */
export async function addFirstSeen(
  db: SqlRunner,
  workspaceId: string,
  numbers: FirstSeen[],
  now: Date,
): Promise<void> {
  if (numbers.length === 0) return;
  const rows = numbers.map((number) => ({ ...number, id: newId("conn", now) }));
  await insertFirstSeen(db, workspaceId, JSON.stringify(rows), now);
}
