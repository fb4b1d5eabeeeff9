import type { Services } from "@/lib/base/process/services";
import { addFirstSeen } from "@/lib/ingest/modes/first-seen";
import { appendToLog, wasAllowedBy } from "./append-to-log";
import { insertEventsIfUnchanged } from "./insert-events";
import { distinctFacts, planAppend, type Appended, type LogState } from "./plan-append";
import type { Post } from "./post";
import { touchSources } from "./touch-sources";

interface LastCommit {
  state: LogState;
  endedAt: Date;
  /** It found the log as the commit before had left it. Beside another busy web process, few do. */
  wasPredictable: boolean;
}

/**
 * Only for posts that arrived before the last commit let go of the log. A later one may be for a number that has
 * since gone direct, whose content must not even be sent to the database.
 */
function canForetell({ state, endedAt, wasPredictable }: LastCommit, posts: Post[]): boolean {
  return (
    wasPredictable &&
    wasAllowedBy(state, posts) &&
    posts.every(({ receivedAt, firstSeen }) => receivedAt <= endedAt && !firstSeen?.length) &&
    posts.some(({ facts }) => facts.length > 0)
  );
}

function sourceIdsOf(posts: Post[]): string[] {
  return [...new Set(posts.flatMap(({ sourceId }) => sourceId ?? []))];
}

/** Commits one workspace's groups, one at a time. A commit takes three round trips, or one if the last foretells it. */
export class LogWriter {
  private last: LastCommit | undefined;

  constructor(
    private readonly services: Services,
    readonly workspaceId: string,
  ) {}

  async commit(posts: Post[]): Promise<void> {
    const { last } = this;
    this.last = undefined;
    const expected = last && canForetell(last, posts) ? last.state : undefined;
    const foretold = expected && (await this.commitIfUnchanged(posts, expected));
    const appended = foretold ?? (await this.commitStepByStep(posts));
    const wasAlone = last?.state.lastSeq === appended.after.lastSeq - appended.events.length;
    this.last = {
      state: appended.after,
      endedAt: this.services.clock.now(),
      wasPredictable: wasAlone && !appended.hadKnownFacts,
    };
    for (const endpointId of appended.endpointsWithWork) this.services.wakeups.wakeForNewEvents(endpointId);
  }

  /** Writes nothing unless the log is as `expected` and every fact is new. */
  private async commitIfUnchanged(posts: Post[], expected: LogState): Promise<Appended | undefined> {
    const { services, workspaceId } = this;
    const candidates = distinctFacts(services, workspaceId, posts);
    const { appended, parameters } = planAppend(
      workspaceId,
      expected,
      candidates,
      new Set(),
      services.clock.now(),
    );
    const { lastSeq, modesVersion, collectors } = expected;
    const moved = await services.hotSql.run(
      insertEventsIfUnchanged,
      ...parameters,
      lastSeq,
      modesVersion,
      collectors,
      sourceIdsOf(posts),
    );
    return moved.length > 0 ? appended : undefined;
  }

  private commitStepByStep(posts: Post[]): Promise<Appended> {
    const { services, workspaceId } = this;
    const firstSeen = posts.flatMap((post) => post.firstSeen ?? []);
    return services.hotSql.transaction(async (sql) => {
      const [appended] = await Promise.all([
        appendToLog(services, sql, workspaceId, posts),
        sql.run(touchSources, workspaceId, sourceIdsOf(posts), services.clock.now()),
      ]);
      await addFirstSeen(sql, workspaceId, firstSeen, services.clock.now());
      return appended;
    });
  }
}
