import { noteClientFiles } from "@/lib/access/clients/client-files";
import { Batcher } from "@/lib/base/batcher";
import { after, SECOND } from "@/lib/base/clock";
import { isDatabaseOutage } from "@/lib/base/db/failures";
import type { SqlRunner } from "@/lib/base/db/sql";
import { PosternError } from "@/lib/base/errors";
import { groupBy } from "@/lib/base/group-by";
import type { Services } from "@/lib/base/process/services";
import { addFirstSeen } from "@/lib/ingest/modes/first-seen";
import { modesChanged } from "@/lib/ingest/modes/modes";
import { commitToLogs, type Post } from "./commit";

const MAX_GROUP_WEIGHT = 4 * 1024 * 1024;
const MAX_WAITING_WEIGHT = 48 * 1024 * 1024;
/** What a request or a fact costs beyond its bytes, so that many small ones count for what they are. */
const OVERHEAD_WEIGHT = 4 * 1024;
/** With no commit for this long the database is stuck, and Meta is better told at once. */
const STUCK_MS = 5 * SECOND;

interface Entry {
  workspaceId: string;
  post: Post;
}

function weigh({ post: { raw, facts } }: Entry): number {
  return facts.reduce(
    (sum, { data }) => sum + data.length + OVERHEAD_WEIGHT,
    (raw?.length ?? 0) + OVERHEAD_WEIGHT,
  );
}

export function overloaded(): PosternError {
  return new PosternError("unavailable", "Too much is waiting to be stored. Send it again shortly.", {
    retry_after_seconds: 1,
  });
}

/** Notes that Meta has been heard from. `workspaceId` is the sources' own. The time is kept to about a second, which spares a busy source a write with every commit. */
export function touchSources(
  db: SqlRunner,
  workspaceId: string,
  sourceIds: string[],
  now: Date,
): Promise<unknown> {
  return db.$queryRaw`
    UPDATE sources SET last_event_at = ${now}, signature_failures_in_a_row = 0
    WHERE workspace_id = ${workspaceId}::uuid AND id = ANY (${sourceIds})
      AND (last_event_at IS NULL OR last_event_at < ${after(now, -SECOND)} OR signature_failures_in_a_row > 0)`;
}

/** Whose posts share commits: one workspace's, or those of all its clients. */
interface Sharing {
  /** The workspace that has the sources. */
  sourcesOf: string;
  /** Among clients, one whose head is held must not keep the others waiting. */
  skipBusy: boolean;
}

/** Two trips to the database: one locks the heads and reads, the other writes and commits. Gives the workspaces whose posts it stored. */
async function commitTogether(services: Services, sharing: Sharing, entries: Entry[]): Promise<Set<string>> {
  const sourceIds = [...new Set(entries.flatMap(({ post }) => post.sourceId ?? []))];
  const postsByWorkspace = new Map<string, Post[]>();
  for (const [workspaceId, own] of groupBy(entries, (entry) => entry.workspaceId))
    postsByWorkspace.set(
      workspaceId,
      own.map(({ post }) => post),
    );

  const { wake, stored } = await services.hotSql.transaction(async (db) => {
    const now = services.clock.now();
    const [committed] = await Promise.all([
      commitToLogs(services, db, postsByWorkspace, sharing),
      touchSources(db, sharing.sourcesOf, sourceIds, now),
    ]);
    const kept = [...postsByWorkspace].filter(([workspaceId]) => committed.stored.has(workspaceId));
    for (const [workspaceId, posts] of kept)
      await addFirstSeen(
        db,
        workspaceId,
        posts.flatMap(({ firstSeen = [] }) => firstSeen),
        now,
      );
    await noteClientFiles(
      db,
      kept.flatMap(([, posts]) => posts.flatMap(({ files = [] }) => files)),
      now,
    );
    return committed;
  });
  wake();
  return stored;
}

interface Queue {
  /** Says of each entry whether it was stored, or passed over. */
  batcher: Batcher<Entry, boolean>;
  /** When the commit in progress began, on `performance.now()`. */
  busySince: number | undefined;
}

/** POSTs that arrive while a workspace's commit runs share the next one. So do those of one parent's clients. */
export class GroupCommit {
  private readonly queues = new Map<string, Queue>();
  private waitingWeight = 0;
  /** When the database last could not serve a commit, on `performance.now()`. */
  private outageAt = -Infinity;

  constructor(private readonly services: Services) {}

  /** Resolves only when the post is durable. `sourcesOf` is the workspace itself, or its parent. */
  async commit(workspaceId: string, post: Post, sourcesOf = workspaceId): Promise<void> {
    const entry = { workspaceId, post };
    const isClient = sourcesOf !== workspaceId;
    if (isClient && (await this.join(`clients of ${sourcesOf}`, { sourcesOf, skipBusy: true }, entry)))
      return;
    if (!(await this.join(workspaceId, { sourcesOf, skipBusy: false }, entry))) throw modesChanged();
  }

  hasFailedWithin(milliseconds: number): boolean {
    return performance.now() - this.outageAt < milliseconds;
  }

  private join(name: string, sharing: Sharing, entry: Entry): Promise<boolean> {
    const queue = this.queues.get(name) ?? this.addQueue(name, sharing);
    const isStuck = queue.busySince !== undefined && performance.now() - queue.busySince > STUCK_MS;
    if (isStuck || this.waitingWeight >= MAX_WAITING_WEIGHT) return Promise.reject(overloaded());
    this.waitingWeight += weigh(entry);
    return queue.batcher.add(entry);
  }

  private addQueue(name: string, sharing: Sharing): Queue {
    const queue: Queue = {
      busySince: undefined,
      batcher: new Batcher({
        maxWeight: MAX_GROUP_WEIGHT,
        weigh,
        run: (entries) => {
          queue.busySince = performance.now();
          return this.commitGroup(sharing, entries).finally(() => {
            queue.busySince = undefined;
            for (const entry of entries) this.waitingWeight -= weigh(entry);
          });
        },
      }),
    };
    this.queues.set(name, queue);
    return queue;
  }

  /** A group that the database refuses is halved until the post at fault stands alone. */
  private async commitGroup(sharing: Sharing, entries: Entry[]): Promise<PromiseSettledResult<boolean>[]> {
    try {
      const stored = await commitTogether(this.services, sharing, entries);
      return entries.map(({ workspaceId }) => ({ status: "fulfilled", value: stored.has(workspaceId) }));
    } catch (err) {
      if (isDatabaseOutage(err)) this.outageAt = performance.now();
      if (entries.length === 1 || isDatabaseOutage(err)) {
        this.services.log.error(
          { err, workspace_id: sharing.sourcesOf, posts: entries.length },
          "A commit failed, so Meta is asked to retry",
        );
        const reason = new PosternError(
          "unavailable",
          "The event could not be stored. Send it again shortly.",
        );
        return entries.map(() => ({ status: "rejected", reason }));
      }
      const half = Math.ceil(entries.length / 2);
      return [
        ...(await this.commitGroup(sharing, entries.slice(0, half))),
        ...(await this.commitGroup(sharing, entries.slice(half))),
      ];
    }
  }
}

export function groupCommit(services: Services): GroupCommit {
  return services.shared("group commit", () => new GroupCommit(services));
}
