import type { Part } from "@/lib/log/messages/parts";
import type { Draft } from "./draft";

const CERTAINTY: Record<Part["kind"], number> = { reaction: 1, edit: 1, revoke: 1, status: 2, content: 3 };

export function noteMessage(draft: Draft, part: Part, conversationId: string | undefined): void {
  const change = draft.messages.get(part.key) ?? {
    firstSeq: part.seq,
    sentAt: null,
    certainty: 0,
    hasFailed: false,
    conversationId: null,
    seqs: [],
    copies: [],
  };
  draft.messages.set(part.key, change);
  if (part.isHistory) change.copies.push(JSON.stringify(part));
  else change.seqs.push(part.seq);
  if (part.kind === "content" || part.kind === "status")
    change.sentAt = Math.min(change.sentAt ?? Infinity, part.at);
  change.hasFailed ||= part.kind === "status" && part.item.status === "failed";
  if (conversationId !== undefined && CERTAINTY[part.kind] > change.certainty) {
    change.certainty = CERTAINTY[part.kind];
    change.conversationId = conversationId;
  }
}
