import { Batcher } from "@/lib/base/batcher";
import { after, SECOND } from "@/lib/base/clock";
import { isDatabaseOutage } from "@/lib/base/db/failures";
import type { SqlRunner } from "@/lib/base/db/sql";
import { PosternError } from "@/lib/base/errors";
import type { Services } from "@/lib/base/process/services";
import { addFirstSeen } from "@/lib/ingest/modes/first-seen";
import { isModesChanged } from "@/lib/ingest/modes/modes";
import { commitPosts, type Post } from "./commit";

const MAX_GROUP_WEIGHT = 4 * 1024 * 1024;
const MAX_WAITING_WEIGHT = 48 * 1024 * 1024;
/** What a request or a fact costs beyond its bytes, so that many small ones count for what they are. */
const OVERHEAD_WEIGHT = 4 * 1024;
/** With no commit for this long the database is stuck, and Meta is better told at once. */
const STUCK_MS = 5 * SECOND;

function weigh({ raw, facts }: Post): number {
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

/** Notes that Meta has been heard from. The time is kept to about a second, which spares a busy source a write with every commit. */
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

/** Two trips to the database: one locks the head and reads, the other writes and commits. */
async function commitTogether(services: Services, workspaceId: string, posts: Post[]): Promise<void> {
  const sourceIds = [...new Set(posts.flatMap(({ sourceId }) => sourceId ?? []))];
  const firstSeen = posts.flatMap((post) => post.firstSeen ?? []);
  const { wake } = await services.hotSql.transaction(async (db) => {
    const now = services.clock.now();
    const [committed] = await Promise.all([
      commitPosts(services, db, workspaceId, posts),
      touchSources(db, workspaceId, sourceIds, now),
    ]);
    await addFirstSeen(db, workspaceId, firstSeen, now);
    return committed;
  });
  wake();
}

interface Queue {
  batcher: Batcher<Post, void>;
  /** When the commit in progress began, on `performance.now()`. */
  busySince: number | undefined;
}

/** POSTs that arrive while a workspace's commit runs share the next one. */
export class GroupCommit {
  private readonly queues = new Map<string, Queue>();
  private waitingWeight = 0;
  /** When the database last could not serve a commit, on `performance.now()`. */
  private outageAt = -Infinity;

  constructor(private readonly services: Services) {}

  /** Resolves only when the post is durable. */
  commit(workspaceId: string, post: Post): Promise<void> {
    const queue = this.queueOf(workspaceId);
    const isStuck = queue.busySince !== undefined && performance.now() - queue.busySince > STUCK_MS;
    if (isStuck || this.waitingWeight >= MAX_WAITING_WEIGHT) return Promise.reject(overloaded());
    this.waitingWeight += weigh(post);
    return queue.batcher.add(post);
  }

  hasFailedWithin(milliseconds: number): boolean {
    return performance.now() - this.outageAt < milliseconds;
  }

  private queueOf(workspaceId: string): Queue {
    const known = this.queues.get(workspaceId);
    if (known) return known;
    const queue: Queue = {
      busySince: undefined,
      batcher: new Batcher({
        maxWeight: MAX_GROUP_WEIGHT,
        weigh,
        run: (posts) => {
          queue.busySince = performance.now();
          return this.commitGroup(workspaceId, posts).finally(() => {
            queue.busySince = undefined;
            for (const post of posts) this.waitingWeight -= weigh(post);
          });
        },
      }),
    };
    this.queues.set(workspaceId, queue);
    return queue;
  }

  /** A group that the database refuses is halved until the post at fault stands alone. */
  private async commitGroup(workspaceId: string, posts: Post[]): Promise<PromiseSettledResult<void>[]> {
    try {
      await commitTogether(this.services, workspaceId, posts);
      return posts.map(() => ({ status: "fulfilled", value: undefined }));
    } catch (err) {
      if (isModesChanged(err)) return posts.map(() => ({ status: "rejected", reason: err }));
      if (isDatabaseOutage(err)) this.outageAt = performance.now();
      if (posts.length === 1 || isDatabaseOutage(err)) {
        this.services.log.error(
          { err, workspace_id: workspaceId, posts: posts.length },
          "A commit failed, so Meta is asked to retry",
        );
        const reason = new PosternError(
          "unavailable",
          "The event could not be stored. Send it again shortly.",
        );
        return posts.map(() => ({ status: "rejected", reason }));
      }
      const half = Math.ceil(posts.length / 2);
      return [
        ...(await this.commitGroup(workspaceId, posts.slice(0, half))),
        ...(await this.commitGroup(workspaceId, posts.slice(half))),
      ];
    }
  }
}

export function groupCommit(services: Services): GroupCommit {
  return services.shared("group commit", () => new GroupCommit(services));
}
