import { administer } from "./database";

/** A replay measures how far it has looked in seqs, so a gap stands in for that many events that do not match. */
export async function skipSeqs(databaseUrl: string, endpointId: string, count: number): Promise<void> {
  await administer(
    `UPDATE log_heads SET last_seq = last_seq + ${count}
    WHERE workspace_id = (SELECT workspace_id FROM endpoints WHERE id = '${endpointId}')`,
    databaseUrl,
  );
}
