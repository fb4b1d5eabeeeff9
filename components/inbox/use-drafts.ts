import { useDraft, type SetDraft } from "@/components/api/drafts";
import type { Values } from "./template-fields";

// What a conversation keeps while another is open. Each name ends with its id, by which an erasure drops them all.

export function useReplyDraft(conversationId: string): [string, SetDraft] {
  return useDraft(`reply:${conversationId}`);
}

type Kept<Value> = [Value | undefined, (next: Value | undefined) => void];

function useKept<Value>(name: string): Kept<Value> {
  const [json, setJson] = useDraft(name);
  return [json ? JSON.parse(json) : undefined, (next) => setJson(next ? JSON.stringify(next) : "")];
}

export interface TemplateDraft {
  /** Empty while none is chosen, and undefined once the form has been put away. */
  chosen: string | undefined;
  /** By template, so that a look at another one loses nothing. */
  values: Record<string, Values>;
}

export function useTemplateDraft(conversationId: string): Kept<TemplateDraft> {
  return useKept(`template:${conversationId}`);
}

export interface SendFailure {
  message: string;
  mayHaveSent: boolean;
}

/** It lasts as long as the draft does, or a reply that may have gone out would look unsent on coming back. */
export function useSendFailure(conversationId: string): Kept<SendFailure> {
  return useKept(`failure:${conversationId}`);
}
