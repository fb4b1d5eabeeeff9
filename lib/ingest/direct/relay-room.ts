const MAX_BYTES_PER_URL = 8 * 1024 * 1024;
const MAX_BYTES = 48 * 1024 * 1024;
/** What two open connections cost beyond the body, which makes about 250 small POSTs per URL. */
const OVERHEAD_BYTES = 32 * 1024;
/** A receiver with nothing in flight gets an ordinary POST regardless, so that slow ones cannot shut it out. */
const ORDINARY_BYTES = 16 * 1024;

/** Bounds the memory that waits on direct receivers. What finds no room is left to Meta's retries. */
export class RelayRoom {
  private readonly bytesByUrl = new Map<string, number>();
  private bytes = 0;

  /** Undefined, at once, when there is no room. */
  async within<Result>(
    url: string,
    postBytes: number,
    work: () => Promise<Result>,
  ): Promise<Result | undefined> {
    const weight = postBytes + OVERHEAD_BYTES;
    const held = this.bytesByUrl.get(url) ?? 0;
    const fits = held + weight <= MAX_BYTES_PER_URL && this.bytes + weight <= MAX_BYTES;
    if (!fits && (held > 0 || postBytes > ORDINARY_BYTES)) return undefined;
    this.count(url, weight);
    try {
      return await work();
    } finally {
      this.count(url, -weight);
    }
  }

  private count(url: string, weight: number): void {
    this.bytes += weight;
    const held = (this.bytesByUrl.get(url) ?? 0) + weight;
    if (held > 0) this.bytesByUrl.set(url, held);
    else this.bytesByUrl.delete(url);
  }
}
