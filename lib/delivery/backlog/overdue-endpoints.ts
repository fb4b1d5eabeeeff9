import type { Statement } from "@/lib/base/db/hot-sql";

export const overdueEndpoints: Statement<[now: Date], { id: string }> = {
  name: "overdue-endpoints",
  text: `
    SELECT id FROM endpoints e
    WHERE status = 'active' AND $1 >= least(
      next_probe_at,
      (SELECT due_at FROM backlog WHERE endpoint_id = e.id AND NOT is_replay ORDER BY due_at LIMIT 1),
      (SELECT due_at FROM backlog WHERE endpoint_id = e.id AND is_replay ORDER BY due_at LIMIT 1)
    )`,
};
