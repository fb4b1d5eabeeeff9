import { PosternError } from "@/lib/base/errors";
import { firstKeptSeq, payloadExpired, type Log } from "./retention-window";

export async function lastSeqOf({ db, workspaceId }: Log): Promise<number> {
  return Number((await db.logHead.findUnique({ where: { workspaceId } }))?.lastSeq ?? 0);
}

/** Refuses a `since` from which a reader would miss events without knowing. `details.since` is the one to use. */
export async function checkSince(log: Log, since: number): Promise<void> {
  const [firstKept, lastSeq] = await Promise.all([firstKeptSeq(log), lastSeqOf(log)]);
  if (since > lastSeq) {
    const message = `The log ends at seq ${lastSeq}. Use since=${lastSeq} or less.`;
    throw new PosternError("validation_failed", `since: ${message}`, {
      fields: [{ path: "since", message }],
      since: lastSeq,
    });
  }
  const lastExpired = firstKept - 1;
  if (since < lastExpired) {
    throw payloadExpired(
      `The events up to seq ${lastExpired} have passed the retention window. Use since=${lastExpired} for all that are kept.`,
      { since: lastExpired },
    );
  }
}
