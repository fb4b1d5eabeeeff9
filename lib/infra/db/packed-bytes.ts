/** Where a value lies in a pack, for SQL's `substring(pack FROM at FOR size)`. */
export interface Slice {
  at: number;
  size: number;
}

/** Sends many byte strings as one binary parameter. An array of them would travel as hex, at twice the size. */
export class PackedBytes {
  private readonly parts: Uint8Array[] = [];
  private length = 0;

  add(bytes: Uint8Array): Slice {
    const slice = { at: this.length + 1, size: bytes.length };
    this.parts.push(bytes);
    this.length += bytes.length;
    return slice;
  }

  toBuffer(): Buffer {
    return Buffer.concat(this.parts, this.length);
  }
}
