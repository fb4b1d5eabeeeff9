import type { Statement } from "@/lib/base/db/hot-sql";

export const workspacesDue: Statement<[now: Date, inLastSettledDay: Date], { id: string }> = {
  name: "inbox-workspaces-due",
  text: `
    SELECT workspace_id AS id FROM conversations WHERE warn_at <= $1
    UNION SELECT workspace_id FROM usage_days WHERE day <= $2::timestamptz`,
};
