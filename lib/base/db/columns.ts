import { sql, type Sql } from "./sql";

interface ElementType<Value> {
  oid: number;
  maxBytes(value: Value): number;
  /** Gives the number of bytes written. */
  write(value: Value, buffer: Buffer, at: number): number;
}

const HEADER_BYTES = 20;
const NULL_LENGTH = -1;
const POSTGRES_EPOCH = Date.UTC(2000, 0, 1);

function writeInt8(value: number, buffer: Buffer, at: number): number {
  buffer.writeInt32BE(Math.floor(value / 2 ** 32), at);
  buffer.writeUInt32BE(value >>> 0, at + 4);
  return 8;
}

function textual(oid: number): ElementType<string> {
  return { oid, maxBytes: (text) => 3 * text.length, write: (text, buffer, at) => buffer.write(text, at) };
}

const TYPES = {
  text: textual(25),
  json: textual(114),
  int8: { oid: 20, maxBytes: () => 8, write: writeInt8 },
  boolean: {
    oid: 16,
    maxBytes: () => 1,
    write: (value: boolean, buffer, at) => buffer.writeUInt8(Number(value), at) - at,
  },
  timestamptz: {
    oid: 1184,
    maxBytes: () => 8,
    write: (time: Date, buffer, at) => writeInt8((time.getTime() - POSTGRES_EPOCH) * 1000, buffer, at),
  },
  uuid: {
    oid: 2950,
    maxBytes: () => 16,
    write: (id: string, buffer, at) => buffer.write(id.replaceAll("-", ""), at, 16, "hex"),
  },
  /** Text is written as UTF-8. */
  bytea: {
    oid: 17,
    maxBytes: (bytes: Uint8Array | string) => (typeof bytes === "string" ? 3 : 1) * bytes.length,
    write(bytes: Uint8Array | string, buffer, at) {
      if (typeof bytes === "string") return buffer.write(bytes, at);
      buffer.set(bytes, at);
      return bytes.length;
    },
  },
} satisfies Record<string, ElementType<never>>;

type Types = typeof TYPES;
type TypeFor<Value> = {
  [Name in keyof Types]: NonNullable<Value> extends Parameters<Types[Name]["write"]>[0] ? Name : never;
}[keyof Types];

/** A one-dimensional array as PostgreSQL's `array_recv` reads it. */
function binaryArray<Value>({ oid, maxBytes, write }: ElementType<Value>, values: (Value | null)[]): Buffer {
  // Counted loops, since an iterator over arrays of so many kinds makes an object for each element.
  let size = HEADER_BYTES;
  for (let index = 0; index < values.length; index++) {
    const value = values[index] as Value | null;
    size += 4 + (value === null ? 0 : maxBytes(value));
  }
  const buffer = Buffer.allocUnsafe(size);
  const [dimensions, hasNulls, lowerBound] = [1, 1, 1];
  let at = 0;
  for (const field of [dimensions, hasNulls, oid, values.length, lowerBound])
    at = buffer.writeInt32BE(field, at);
  let previous: Value | null | undefined;
  let previousAt = at;
  for (let index = 0; index < values.length; index++) {
    const value = values[index] as Value | null;
    const start = at;
    if (value === previous) {
      // Neighbours are often alike, and copying is far cheaper than encoding.
      for (let from = previousAt; from < start; from++) buffer[at++] = buffer[from] as number;
    } else {
      const length = value === null ? NULL_LENGTH : write(value, buffer, at + 4);
      at = buffer.writeInt32BE(length, at) + Math.max(0, length);
    }
    previous = value;
    previousAt = start;
  }
  return buffer.subarray(0, at);
}

/**
 * Sends many rows to one statement, as a binary array for each column. The driver would send arrays as quoted
 * text, and PostgreSQL reads a JSON list by building a hash table for every row.
 */
export class Columns<Row> {
  private readonly types: [keyof Row & string, keyof Types][];
  private readonly strings: string[];

  constructor(types: { [Key in keyof Row]: TypeFor<Row[Key]> }) {
    this.types = Object.entries(types) as typeof this.types;
    const ends = this.types.map(([name, type]) => `::${type}[]) AS "${name}"`);
    this.strings = [
      "(SELECT unnest(",
      ...ends.map((end, index) => end + (index + 1 < ends.length ? ", unnest(" : ")")),
    ];
  }

  /** A subquery that gives the rows back, in order. */
  of(rows: Row[]): Sql {
    const arrays = this.types.map(([name, type]) =>
      binaryArray<unknown>(
        TYPES[type],
        rows.map((row) => row[name]),
      ),
    );
    return sql(this.strings, ...arrays);
  }
}
