"use client";

import { LayoutTemplate } from "lucide-react";
import type { ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { useApiQuery } from "@/components/api/use-api";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Countdown, useNow } from "@/components/ui/time";
import { HOUR } from "@/lib/base/clock";
import type { Conversation } from "@/lib/inbox/schemas";
import type { Connection } from "@/lib/ingest/connections/schemas";
import { useConnection } from "./names";
import { TemplateReply } from "./template-reply";
import { TextReply } from "./text-reply";
import { useTemplateDraft } from "./use-drafts";
import { useSend } from "./use-send";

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

/** Why nothing can be sent from a number, if that is so. */
function obstacleOf(connection: Connection | null | undefined): string | undefined {
  if (connection === null) return "This number has no connection any more, so nothing can be sent from it.";
  if (connection?.mode === "direct")
    return "This number is now direct, so Postern neither keeps its messages nor sends them.";
  return undefined;
}

/** Says so before a reply is written, rather than at Send. */
function TokenWarning({ sourceId }: { sourceId: string }): ReactNode {
  // A client cannot read its parent's sources.
  const enabled = !useMe().parent;
  const source = useApiQuery("/v1/sources/{id}", { path: { id: sourceId } }, { enabled }).data;
  if (!source || source.has_access_token) return null;
  return (
    <Callout tone="warning">
      Replies cannot go out until this number&apos;s source has an access token.
    </Callout>
  );
}

export function ReplyBox({
  conversation,
  onSent,
}: {
  conversation: Conversation;
  onSent: () => void;
}): ReactNode {
  const sender = useSend(conversation, onSent);
  const isOpen = useWindowLeft(conversation) > 0;
  const connection = useConnection(conversation.phone_number_id, { refetchInterval: 3000 });
  const obstacle = obstacleOf(connection);
  const [templateDraft, setTemplateDraft] = useTemplateDraft(conversation.id);
  const isChoosing = templateDraft?.chosen !== undefined;
  const dismiss = (
    <Button size="sm" onClick={sender.dismissFailure}>
      Dismiss
    </Button>
  );
  return (
    <div className="flex max-h-3/5 shrink-0 flex-col gap-2 border-t py-2">
      {sender.failure && (
        <Callout tone="danger" role="alert" action={dismiss} className="mx-3">
          {sender.failure.message}
        </Callout>
      )}
      <div className="relative min-h-0 space-y-3 overflow-y-auto px-3 py-1">
        {obstacle && <Callout>{obstacle}</Callout>}
        {connection && !obstacle && isOpen && <TokenWarning sourceId={connection.source_id} />}
        <TextReply conversationId={conversation.id} sender={isOpen && !obstacle ? sender : undefined}>
          <Button
            size="icon"
            aria-label="Use a template"
            title="Use a template"
            aria-expanded={isChoosing}
            onClick={() =>
              setTemplateDraft({ values: templateDraft?.values ?? {}, chosen: isChoosing ? undefined : "" })
            }
          >
            <LayoutTemplate />
          </Button>
        </TextReply>
        {!obstacle && (!isOpen || isChoosing) && (
          <TemplateReply conversation={conversation} sender={sender} isWindowOpen={isOpen} />
        )}
      </div>
    </div>
  );
}
