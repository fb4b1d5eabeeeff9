"use client";

import { SendHorizontal } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { formatCount } from "@/components/ui/format";
import { Textarea } from "@/components/ui/input";
import { useReplyDraft } from "./use-drafts";
import type { Sender } from "./use-send";

/** Meta's limit for a text message. */
const MAX_LENGTH = 4096;

interface TextReplyProps {
  conversationId: string;
  /** Left out while no text can be sent. What was typed then stays in its box, so that it can be copied. */
  sender?: Sender;
  /** Goes beside Send. */
  children?: ReactNode;
}

export function TextReply({ conversationId, sender, children }: TextReplyProps): ReactNode {
  const [text, setText] = useReplyDraft(conversationId);
  if (!sender && text === "") return null;
  const body = text.trim();
  const excess = [...body].length - MAX_LENGTH;
  const canSend = body !== "" && excess <= 0;

  function submit(): void {
    // What was typed while it was being sent stays.
    const clear = (): void =>
      setText((current) => (current.startsWith(text) ? current.slice(text.length) : current));
    if (canSend) sender?.send({ type: "text", text: { body } }, clear);
  }
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
      className="space-y-1.5"
    >
      {!sender && (
        <p className="text-xs text-muted">
          This reply cannot be sent now. It is kept, to copy or to send later.
        </p>
      )}
      <div className="flex items-end gap-2">
        <Textarea
          aria-label="Reply"
          dir="auto"
          rows={2}
          placeholder="Write a reply. Enter sends it."
          className="field-sizing-content max-h-40 min-h-14 resize-none"
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) => {
            if (!sender || event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            if (!sender.failure?.mayHaveSent) submit();
          }}
        />
        {sender ? (
          <>
            {children}
            <Button type="submit" variant="primary" loading={sender.isPending} disabled={!canSend}>
              <SendHorizontal />
              {sender.failure?.mayHaveSent ? "Send anyway" : "Send"}
            </Button>
          </>
        ) : (
          <Button onClick={() => setText("")}>Discard</Button>
        )}
      </div>
      {excess > 0 && (
        <p role="alert" className="text-xs text-danger">
          This is {formatCount(excess, "character")} longer than WhatsApp allows.
        </p>
      )}
    </form>
  );
}
