import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import type { Vault } from "@/lib/base/vault";
import type { Person } from "./find-person";
import type { Traces } from "./find-traces";

/** Some of one workspace's events, oldest first. */
export interface Batch {
  workspaceId: string;
  seqs: number[];
}

/** One person's erasure, within its call. Their own events are hidden by then. */
export interface Forgetting extends Traces {
  workspaceId: string;
  vault: Vault;
  person: Person;
  /** The traces are those in the events after this one. */
  afterSeq: number;
  /** Other people's events whose bytes have changed. Each place adds to it, for those that come after. */
  changed: Set<number>;
}

/** One person's export. Nothing is hidden or locked. */
export interface Exporting extends Traces {
  person: Person;
}

/** A list in the export, as batches of items. Each item is JSON text, with nothing of anybody else. */
export type ExportedList = (context: Context, exporting: Exporting) => AsyncIterable<string[]>;

/** Somewhere that holds content or a person's id, how it gives them up, and how it hands them over. */
export interface Place {
  /** The columns, by table. A test holds these against the schema. */
  holds: Record<string, string[]>;
  /** Before an erasure answers: removes all that a read could still reach although the person's events are hidden. */
  forget(db: Transaction, forgetting: Forgetting): Promise<unknown>;
  /** In the erasure's task: removes what `forget` left of these hidden events. */
  finish?(db: Transaction, batch: Batch): Promise<unknown>;
  /** Removes what it has of these events, which have passed the retention window, as have all before them. */
  expire(db: Transaction, batch: Batch): Promise<unknown>;
  /** Its lists in a person's export, by name. Or else the reason why it has none. */
  exports: Record<string, ExportedList> | string;
}
