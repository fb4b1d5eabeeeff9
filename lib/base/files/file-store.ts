import type { Readable } from "node:stream";

/** The first and last byte, counted from 0. */
export interface Span {
  first: number;
  last: number;
}

/** Somewhere to keep files that are too large for the database. A key is a path of letters, digits and hyphens. */
export interface FileStore {
  /** If `chunks` throws, so does this, with the same error, and the key is left as it was. */
  put(key: string, chunks: AsyncIterable<Uint8Array>, size: number | undefined): Promise<void>;
  /** Undefined if there is no such file. The caller must read or destroy the stream. */
  get(key: string, span?: Span): Promise<Readable | undefined>;
  /** A file that is not there is no error. */
  remove(key: string): Promise<void>;
}
