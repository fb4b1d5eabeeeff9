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

/** Runs one group at a time. Items that arrive meanwhile share the next; an idle batcher starts at once. */
export class Batcher<Item, Result> {
  private readonly waiting: Waiter<Item, Result>[] = [];
  private draining: Promise<void> | undefined;

  constructor(private readonly options: BatcherOptions<Item, Result>) {}

  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ item, resolve, reject });
      this.draining ??= this.drain();
    });
  }

  private async drain(): Promise<void> {
    while (this.waiting.length > 0) {
      const group = this.takeGroup();
      try {
        const results = await this.options.run(group.map(({ item }) => item));
        // The next group sets off first, and so runs while this one's callers go on.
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
    this.draining = undefined;
  }

  private takeGroup(): Waiter<Item, Result>[] {
    let weight = 0;
    const last = this.waiting.findIndex(
      ({ item }) => (weight += this.options.weigh(item)) >= this.options.maxWeight,
    );
    return this.waiting.splice(0, last === -1 ? this.waiting.length : last + 1);
  }
}
