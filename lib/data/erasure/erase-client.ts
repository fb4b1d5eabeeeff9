import { raw, type SqlRunner } from "@/lib/base/db/sql";
import type { TaskStep } from "@/lib/base/tasks/tasks";
import { deleteSomeDeliveries } from "@/lib/delivery/backlog/cancel";
import { removeSomeFiles } from "@/lib/inbox/media/discard";

const ROWS_AT_ONCE = 2000;

/**
 * Read from the schema, so that none can be forgotten. Those with an index by workspace come first: each step looks
 * through the tables in order, and so reaches the others only at the end. Attempts go with their deliveries.
 */
function tablesOfWorkspaces(db: SqlRunner): Promise<{ name: string }[]> {
  return db.$queryRaw`
    SELECT quote_ident(relname) AS name FROM pg_class t JOIN pg_attribute ON attrelid = t.oid AND attname = 'workspace_id'
    WHERE relnamespace = quote_ident(current_schema())::regnamespace AND relkind = 'r' AND relname <> 'attempts'
    ORDER BY EXISTS (SELECT FROM pg_constraint WHERE confrelid = t.oid),
      NOT EXISTS (SELECT FROM pg_index WHERE indrelid = t.oid AND indkey[0] = attnum AND indpred IS NULL), relname`;
}

/** A step of the task that erases all that a deleted client held, and at last its row. */
export const eraseClient: TaskStep = async (services, transaction, { subjectId: workspaceId }) => {
  // Files before any rows, since only their rows say where they are.
  let done =
    (await deleteSomeDeliveries(transaction, workspaceId)) ||
    (await removeSomeFiles(services, transaction, workspaceId));
  if (done > 0) return { done, isFinished: false };

  for (const { name } of await tablesOfWorkspaces(transaction)) {
    done += await transaction.$executeRaw`
      DELETE FROM ${raw(name)} WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM ${raw(name)} WHERE workspace_id = ${workspaceId}::uuid LIMIT ${ROWS_AT_ONCE - done}))`;
    if (done >= ROWS_AT_ONCE) break;
  }
  // Only after a look that found nothing, since work that was under way may have written behind the last.
  if (done === 0) await transaction.workspace.delete({ where: { id: workspaceId } });
  return { done, isFinished: done === 0 };
};
