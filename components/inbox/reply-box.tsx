"use client";

import { SendHorizontal } from "lucide-react";
import type { ReactNode } from "react";
import { useDraft, type SetDraft } from "@/components/api/drafts";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout, FormError } from "@/components/ui/callout";
import { Textarea } from "@/components/ui/input";
import { Countdown, useNow } from "@/components/ui/time";
import { HOUR } from "@/lib/base/clock";
import type { Conversation } from "@/lib/inbox/schemas";
import { useNumbers } from "./names";
import { TemplateReply } from "./template-reply";
import { useSend, type Sender } from "./use-send";

/** Milliseconds until the 24-hour window shuts: none or fewer once it has. */
function useWindowLeft({ window_expires_at }: Conversation): number {
  const now = useNow();
  return window_expires_at === null ? 0 : Date.parse(window_expires_at) - now;
}

export function ReplyWindow({ conversation }: { conversation: Conversation }): ReactNode {
  const left = useWindowLeft(conversation);
  if (conversation.window_expires_at === null || left <= 0) return <Badge dot>Window shut</Badge>;
  return (
    <Badge dot tone={left < HOUR ? "warning" : "success"} className="tabular-nums">
      <span>
        Window shuts <Countdown value={conversation.window_expires_at} />
      </span>
    </Badge>
  );
}

/** Meta's limit for a text message. */
const MAX_LENGTH = 4096;

export function ReplyBox({ conversation }: { conversation: Conversation }): ReactNode {
  const sender = useSend(conversation);
  const isOpen = useWindowLeft(conversation) > 0;
  const isDirect = useNumbers().find(conversation.phone_number_id)?.mode === "direct";
  if (isDirect) {
    return (
      <div className="border-t p-3">
        <Callout>This number is now direct, so Postern neither keeps its messages nor sends them.</Callout>
      </div>
    );
  }
  return (
    <div className="max-h-3/5 shrink-0 space-y-2 overflow-y-auto border-t p-3">
      <FormError message={sender.error?.message} />
      {isOpen ? (
        <TextReply conversationId={conversation.id} sender={sender} />
      ) : (
        <TemplateReply conversation={conversation} sender={sender} />
      )}
    </div>
  );
}

export function useReplyDraft(conversationId: string): [string, SetDraft] {
  return useDraft(`reply:${conversationId}`);
}

function TextReply({ conversationId, sender }: { conversationId: string; sender: Sender }): ReactNode {
  const [text, setText] = useReplyDraft(conversationId);
  function submit(): void {
    // What was typed while it was being sent stays.
    const clear = (): void =>
      setText((current) => (current.startsWith(text) ? current.slice(text.length) : current));
    if (text.trim()) sender.send({ type: "text", text: { body: text.trim() } }, clear);
  }
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
      className="flex items-end gap-2"
    >
      <Textarea
        aria-label="Reply"
        dir="auto"
        rows={2}
        maxLength={MAX_LENGTH}
        placeholder="Write a reply. Enter sends it."
        className="field-sizing-content max-h-40 min-h-14 resize-none"
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          if (!sender.mayHaveSent) submit();
        }}
      />
      <Button type="submit" variant="primary" loading={sender.isPending} disabled={!text.trim()}>
        <SendHorizontal />
        {sender.mayHaveSent ? "Send anyway" : "Send"}
      </Button>
    </form>
  );
}
