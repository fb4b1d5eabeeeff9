import type { Statement } from "@/lib/base/db/hot-sql";

export const lockHead: Statement<
  [workspaceId: string],
  { lastSeq: string; lastEventAt: Date | null; modesVersion: number }
> = {
  name: "lock-head",
  text: `SELECT last_seq AS "lastSeq", last_event_at AS "lastEventAt", modes_version AS "modesVersion" FROM log_heads WHERE workspace_id = $1 FOR UPDATE`,
};
