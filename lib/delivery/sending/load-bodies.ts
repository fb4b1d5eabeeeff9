import type { Statement } from "@/lib/base/db/hot-sql";

export const loadBodies: Statement<[workspaceId: string, seqs: string[]], { seq: string; bytes: Buffer }> = {
  name: "load-bodies",
  text: `
    SELECT body.seq, body.bytes FROM unnest($2::bigint[]) wanted,
    LATERAL (SELECT seq, bytes FROM bodies WHERE workspace_id = $1 AND seq = wanted LIMIT 1) body`,
};
