interface Waiter<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

export interface BatcherOptions<Item, Result> {
  /** Handles a group and reports on each of its items, in order. */
  run(items: Item[]): Promise<PromiseSettledResult<Result>[]>;
  /** A group stops growing once its items weigh this much. */
  maxWeight: number;
  weigh(item: Item): number;
}

/** Groups of this many show that the machine is short of time. Below it, a quick answer is worth more than the saving. */
const BUSY_GROUP = 24;
const LONGEST_GATHER_MS = 20;

/** Runs one group at a time. Items that arrive meanwhile share the next; an idle batcher starts at once. */
export class Batcher<Item, Result> {
  private readonly waiting: Waiter<Item, Result>[] = [];
  private draining: Promise<void> | undefined;
  private gathering: { until: number; end(): void } | undefined;

  constructor(private readonly options: BatcherOptions<Item, Result>) {}

  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.waiting.push({ item, resolve, reject }) === this.gathering?.until) this.gathering.end();
      this.draining ??= this.drain();
    });
  }

  private async drain(): Promise<void> {
    while (this.waiting.length > 0) {
      const group = this.takeGroup();
      const isBehind = this.waiting.length > 0;
      const startedAt = performance.now();
      await this.run(group);
      if (group.length >= BUSY_GROUP && !isBehind)
        await this.gather(group.length, performance.now() - startedAt);
    }
    this.draining = undefined;
  }

  private async run(group: Waiter<Item, Result>[]): Promise<void> {
    try {
      const results = await this.options.run(group.map(({ item }) => item));
      // A group that is ready sets off first, and so runs while this one's callers go on.
      setImmediate(() =>
        results.forEach((result, index) =>
          result.status === "fulfilled"
            ? group[index]?.resolve(result.value)
            : group[index]?.reject(result.reason),
        ),
      );
    } catch (error) {
      for (const waiter of group) waiter.reject(error);
    }
  }

  /**
   * Much of a group's cost is the same however small it is. So the next waits for as many more items as the last
   * one had, but no longer than that one took.
   */
  private async gather(count: number, tookMs: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((end) => {
      this.gathering = { until: this.waiting.length + count, end };
      timer = setTimeout(end, Math.min(tookMs, LONGEST_GATHER_MS));
    });
    clearTimeout(timer);
    this.gathering = undefined;
  }

  private takeGroup(): Waiter<Item, Result>[] {
    let weight = 0;
    const last = this.waiting.findIndex(
      ({ item }) => (weight += this.options.weigh(item)) >= this.options.maxWeight,
    );
    return this.waiting.splice(0, last === -1 ? this.waiting.length : last + 1);
  }
}
