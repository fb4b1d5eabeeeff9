import type { ApiOptions } from "@/cli/remote/api-client";
import type { Entry } from "./read-entry";
import type { Mistake } from "./yaml-tree";

// A plan is worked out whole before anything changes. It is the difference between the file and what the API shows,
// and nothing else is remembered, so a run that was cut off anywhere is finished by the next.

export interface Outcome {
  /** One that Postern made. This is the only sight of it. */
  secret?: string;
  /** Why the workspace does not match the file, although the run goes on. */
  trouble?: string;
}

/** The workspace in which a step acts. */
export interface Scope {
  /** A new client's gets its `workspace` once the client exists. */
  api: ApiOptions;
  /** A client's name in the file. */
  client?: string;
  /** Whether one of its endpoints has failed its ping in this run. */
  hasFailedPing?: boolean;
}

export interface Subject {
  kind: string;
  external_id?: string;
  client?: string;
}

export interface Step extends Subject {
  action: "create" | "update" | "verify" | "delete";
  /** In the file. */
  line?: number;
  changes: string[];
  /** What cannot be undone. */
  warning?: string;
  run(): Promise<Outcome> | Promise<void>;
}

export interface Plan {
  prune: boolean;
  maxEndpoints: number;
  steps: Step[];
  /** What the file leaves out, and only --prune would delete. */
  kept: Subject[];
  /** Those whose URL is new to Postern, which alone knows where it may send. */
  newUrls: Entry[];
  mistakes: Mistake[];
}
