import type { Statement } from "@/lib/base/db/hot-sql";
import type { StoredEvent } from "@/lib/log/events/envelope";

export type BatchRow = Omit<StoredEvent, "dedupeKey" | "isTest" | "data"> & {
  seq: number;
  data: string | null;
};

/** `data` is null for what the inbox passes over: stubs and samples. The first event is read whatever its size. */
export const readBatch: Statement<
  [workspaceId: string, afterSeq: number, limit: number, maxBytes: number],
  BatchRow
> = {
  name: "inbox-read-batch",
  text: `
    SELECT id, seq::float8, type, created_at AS "createdAt", phone_number_id AS "phoneNumberId", waba_id AS "wabaId",
      wamid, wa_id AS "waId", user_id AS "userId", group_id AS "groupId", CASE WHEN NOT is_test THEN convert_from(data, 'UTF8') END AS data
    FROM (
      SELECT *, sum(coalesce(octet_length(data), 0)) OVER (ORDER BY seq ROWS UNBOUNDED PRECEDING) AS bytes_so_far
      FROM events WHERE workspace_id = $1 AND seq > $2 ORDER BY seq LIMIT $3
    ) sized
    WHERE bytes_so_far - coalesce(octet_length(data), 0) < $4 ORDER BY sized.seq`,
};
