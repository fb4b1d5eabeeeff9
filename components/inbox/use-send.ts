import { useRef } from "react";
import { ApiError } from "@/components/api/api-error";
import { api } from "@/components/api/client";
import { useApiMutation } from "@/components/api/use-api";
import type { Conversation } from "@/lib/inbox/schemas";

/** Whether the message that failed may have gone out all the same. */
export function mayHaveSent(error: unknown): boolean {
  if (!(error instanceof ApiError)) return false;
  const { outcome, reason, safe_to_retry } = error.details;
  return (
    outcome === "unknown" ||
    safe_to_retry === false ||
    reason === "outcome_unknown" ||
    reason === "in_progress"
  );
}

/** Whether the request's Idempotency-Key has its last answer, so that another try needs a new one. */
export function isFinal(error: unknown): boolean {
  if (!(error instanceof ApiError) || error.details.reason === "in_progress") return false;
  return error.code === "meta_error" || error.details.reason !== undefined;
}

export interface Sender {
  /** `content` is Meta's `type` and the object that it names. */
  send: (content: object, onSent: () => void) => void;
  isPending: boolean;
  error: Error | null;
  mayHaveSent: boolean;
}

function addresseeOf({ contact, group_id }: Conversation): object {
  if (!contact) return { recipient_type: "group", to: group_id };
  // Without the plus, Meta would put the business's own country code in front.
  return contact.wa_id === null ? { recipient: contact.user_id } : { to: `+${contact.wa_id}` };
}

export function useSend(conversation: Conversation): Sender {
  /** A request that Postern has not answered keeps its key, so that pressing again cannot send it twice. */
  const unanswered = useRef<{ request: string; key: string }>(undefined);

  async function post(content: object): Promise<void> {
    const body = { from: conversation.phone_number_id ?? "", ...addresseeOf(conversation), ...content };
    const request = JSON.stringify(body);
    if (unanswered.current?.request !== request)
      unanswered.current = { request, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
    try {
      await api.post("/v1/messages", { body, header: { "Idempotency-Key": unanswered.current.key } });
      unanswered.current = undefined;
    } catch (error) {
      if (isFinal(error)) unanswered.current = undefined;
      throw error;
    }
  }

  const { mutate, isPending, error } = useApiMutation(post, {
    invalidates: ["/v1/messages", "/v1/conversations"],
    onError: () => undefined,
  });
  return {
    send: (content, onSent) => void (isPending || mutate(content, { onSuccess: onSent })),
    isPending,
    error,
    mayHaveSent: mayHaveSent(error),
  };
}
