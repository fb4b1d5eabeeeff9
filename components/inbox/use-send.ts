import { ApiError } from "@/components/api/api-error";
import { api } from "@/components/api/client";
import { useApiMutation } from "@/components/api/use-api";
import type { Conversation } from "@/lib/inbox/schemas";
import { useSendFailure, type SendFailure } from "./use-drafts";

/** Whether the message that failed may have gone out all the same. */
export function mayHaveSent(error: unknown): boolean {
  if (!(error instanceof ApiError)) return false;
  const { outcome, reason, safe_to_retry } = error.details;
  return (
    outcome === "unknown" ||
    outcome === "sent" ||
    safe_to_retry === false ||
    reason === "outcome_unknown" ||
    reason === "in_progress"
  );
}

export interface Sender {
  /** `content` is Meta's `type` and the object that it names. */
  send: (content: object, onSent: () => void) => void;
  isPending: boolean;
  failure: SendFailure | undefined;
  dismissFailure: () => void;
}

function addresseeOf({ contact, group_id }: Conversation): object {
  if (!contact) return { recipient_type: "group", to: group_id };
  // Without the plus, Meta would put the business's own country code in front.
  return contact.wa_id === null ? { recipient: contact.user_id } : { to: `+${contact.wa_id}` };
}

export function useSend(conversation: Conversation, onAnySent: () => void): Sender {
  const [failure, setFailure] = useSendFailure(conversation.id);

  async function post({ content, onSent }: { content: object; onSent: () => void }): Promise<void> {
    const body = { from: conversation.phone_number_id ?? "", ...addresseeOf(conversation), ...content };
    await api.post("/v1/messages", { body });
    // Called from here, it runs even if another conversation has been opened meanwhile.
    onSent();
    setFailure(undefined);
  }

  const { mutate, isPending } = useApiMutation(post, {
    invalidates: ["/v1/messages", "/v1/conversations"],
    onSuccess: onAnySent,
    onError: (error) => setFailure({ message: error.message, mayHaveSent: mayHaveSent(error) }),
  });
  return {
    send: (content, onSent) => mutate({ content, onSent }),
    isPending,
    failure,
    dismissFailure: () => setFailure(undefined),
  };
}
