import type { Statement } from "@/lib/base/db/hot-sql";

/** Leaves out the ends of leases: their holders say what comes next, and the sweep covers holders that died. */
export const nextDue: Statement<[endpointId: string], { dueAt: Date | null }> = {
  name: "next-due",
  text: `
    SELECT least(
      (SELECT due_at FROM backlog WHERE endpoint_id = $1 AND NOT is_replay AND lease_id IS NULL ORDER BY due_at LIMIT 1),
      (SELECT due_at FROM backlog WHERE endpoint_id = $1 AND is_replay AND lease_id IS NULL ORDER BY due_at LIMIT 1)
    ) AS "dueAt"`,
};
