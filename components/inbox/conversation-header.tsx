"use client";

import { Check, ChevronLeft, Ellipsis, RotateCcw, UserX } from "lucide-react";
import { useState, type ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useCan } from "@/components/api/me";
import { useApiMutation, useForget } from "@/components/api/use-api";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { formatCount } from "@/components/ui/format";
import { Menu, MenuItem } from "@/components/ui/menu";
import type { Conversation } from "@/lib/inbox/schemas";
import { addressOf, titleOf, useNumbers } from "./names";
import { ReplyWindow, useReplyDraft } from "./reply-box";

interface HeaderProps {
  conversation: Conversation;
  onClose: () => void;
}

export function ConversationHeader({ conversation, onClose }: HeaderProps): ReactNode {
  const { id, contact, status, phone_number_id } = conversation;
  const isResolved = status === "resolved";
  const [canOperate, canErase] = [useCan("operate"), useCan("configure")];
  const numbers = useNumbers();
  const toggle = useApiMutation(
    () =>
      api.patch("/v1/conversations/{id}", {
        path: { id },
        body: { status: isResolved ? "open" : "resolved" },
      }),
    {
      invalidates: ["/v1/conversations"],
    },
  );
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2 border-b px-3 py-2.5 sm:px-4">
      <div className="flex min-w-0 flex-1 basis-56 items-center gap-1">
        <Button
          variant="ghost"
          size="icon"
          aria-label="Back to the list"
          className="-ml-1 md:hidden"
          onClick={onClose}
        >
          <ChevronLeft />
        </Button>
        <div className="min-w-0">
          <h2 className="truncate text-base font-semibold">
            <bdi>{titleOf(conversation)}</bdi>
          </h2>
          <p className="truncate text-xs text-muted tabular-nums">
            {contact && `${addressOf(contact)} `}via {numbers.nameOf(phone_number_id)}
          </p>
        </div>
      </div>
      <div className="flex flex-wrap items-center gap-2">
        {isResolved && <Badge>Resolved</Badge>}
        <ReplyWindow conversation={conversation} />
        {canOperate && (
          <Button size="sm" loading={toggle.isPending} onClick={() => toggle.mutate()}>
            {isResolved ? <RotateCcw /> : <Check />}
            {isResolved ? "Reopen" : "Resolve"}
          </Button>
        )}
        {canErase && contact && (
          <EraseContact id={contact.id} conversationId={id} name={titleOf(conversation)} onClose={onClose} />
        )}
      </div>
    </div>
  );
}

/** A small erasure's task is over by the answer. One that cannot be read is not taken for over. */
async function confirmErasure(taskId: string, eventCount: number): Promise<void> {
  const events = formatCount(eventCount, "event");
  const task = await api.get("/v1/tasks/{id}", { path: { id: taskId } }).catch(() => undefined);
  if (task?.status === "completed") toast.success(`The contact was erased, with ${events}.`);
  else
    toast.success("The contact is no longer shown or sent", {
      description: `Removing ${events} from storage goes on in the background. The Overview shows the progress.`,
      duration: 10_000,
    });
}

interface EraseContactProps {
  id: string;
  conversationId: string;
  name: string;
  onClose: () => void;
}

function EraseContact({ id, conversationId, name, onClose }: EraseContactProps): ReactNode {
  const [isAsking, setIsAsking] = useState(false);
  const forget = useForget();
  const [, setReply] = useReplyDraft(conversationId);
  async function erase(): Promise<void> {
    const { events_erased, task_id } = await api.delete("/v1/contacts/{id}", {
      path: { id },
    });
    onClose();
    void confirmErasure(task_id, events_erased);
    setReply("");
    await forget();
  }
  return (
    <>
      <Menu
        trigger={
          <Button size="icon-sm" aria-label="More actions">
            <Ellipsis />
          </Button>
        }
      >
        <MenuItem danger onSelect={() => setIsAsking(true)}>
          <UserX />
          Erase contact
        </MenuItem>
      </Menu>
      <ConfirmDialog
        open={isAsking}
        onOpenChange={setIsAsking}
        danger
        title={`Erase ${name}?`}
        description="Their name, number and messages go from the inbox and the event log, on all your numbers, and unfinished deliveries about them are cancelled. That holds at once, though removing a long history from storage takes a while. It cannot be undone. What your endpoints have received stays with them."
        confirmLabel="Erase for good"
        onConfirm={erase}
      />
    </>
  );
}
