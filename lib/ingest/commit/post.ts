import type { FirstSeen } from "@/lib/ingest/modes/first-seen";
import type { Fact } from "@/lib/whatsapp/fact";

/** Facts that arrived together. */
export interface Post {
  sourceId: string | null;
  receivedAt: Date;
  /** The envelopes' `raw`. It is stored only if one of the facts is new. */
  raw: Buffer | null;
  facts: Fact[];
  /** The version of the modes that allowed it to be stored. */
  modesVersion?: number;
  firstSeen?: FirstSeen[];
  sample?: { onlyEndpointId: string | null };
}
