"use client";

import { Download, Ellipsis, UserX } from "lucide-react";
import { useState, type ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { dropDraftsAbout } from "@/components/api/drafts";
import { useCan } from "@/components/api/me";
import { apiUrl } from "@/components/api/urls";
import { useApiMutation, useForget } from "@/components/api/use-api";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { formatCount } from "@/components/ui/format";
import { Menu, MenuItem } from "@/components/ui/menu";
import type { Contact } from "@/lib/inbox/schemas";
import { addressOf, nameOf } from "./names";

const WHAT_STAYS = [
  "What your endpoints have already received, and what was exported. Endpoints get contact.erased, to follow suit.",
  "Backups made before the erasure.",
  "A stub of each event, with only its id, type and time, and keyed hashes that keep Meta's repeats out.",
  "The audit log's entry, which says who erased a contact and when.",
  "What other people wrote about them, such as a shared contact card or a quoted reply.",
];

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

interface ContactActionsProps {
  contact: Contact;
  menuLabel: string;
  onErased?: () => void;
}

/** A refused download shows only as a failed file, so what could refuse it is asked first. */
async function exportContact(id: string): Promise<void> {
  const [{ is_rebuilding }] = await Promise.all([
    api.get("/v1/inbox"),
    api.get("/v1/contacts/{id}", { path: { id } }),
  ]);
  if (is_rebuilding) throw new Error("The inbox is being rebuilt. Export their data once that is over.");
  const href = apiUrl("/v1/contacts/{id}/export", { path: { id } });
  Object.assign(document.createElement("a"), { href, download: "" }).click();
}

/** What a person can ask of the business: their data, and to be erased. */
export function ContactActions({ contact, menuLabel, onErased }: ContactActionsProps): ReactNode {
  const [isAsking, setIsAsking] = useState(false);
  const forget = useForget();
  const canErase = useCan("configure");
  const save = useApiMutation(exportContact);

  async function erase(): Promise<void> {
    const { id } = contact;
    const conversations = await api.get("/v1/conversations", { query: { contact_id: [id], limit: 200 } });
    const { events_erased, task_id } = await api.delete("/v1/contacts/{id}", { path: { id } });
    onErased?.();
    void confirmErasure(task_id, events_erased);
    dropDraftsAbout(conversations.data.flatMap((each) => [each.id, ...each.merged_ids]));
    await forget();
  }
  return (
    <>
      <Menu
        trigger={
          <Button size="icon-sm" aria-label={menuLabel}>
            <Ellipsis />
          </Button>
        }
      >
        <MenuItem onSelect={() => save.mutate(contact.id)}>
          <Download />
          Export their data
        </MenuItem>
        {canErase && (
          <MenuItem danger onSelect={() => setIsAsking(true)}>
            <UserX />
            Erase contact
          </MenuItem>
        )}
      </Menu>
      <ConfirmDialog
        open={isAsking}
        onOpenChange={setIsAsking}
        danger
        title={`Erase ${nameOf(contact)}?`}
        description={`The name, number, messages and files of ${addressOf(contact)} go at once from the inbox and the event log, on all your numbers and in groups. Unfinished deliveries about them are cancelled. It cannot be undone.`}
        confirmLabel="Erase for good"
        onConfirm={erase}
      >
        <div className="space-y-1.5">
          <h3 className="font-medium">What stays</h3>
          <ul className="list-disc space-y-1 pl-5 text-muted">
            {WHAT_STAYS.map((line) => (
              <li key={line}>{line}</li>
            ))}
          </ul>
          <p className="text-muted">If they write again, they become a new contact.</p>
        </div>
      </ConfirmDialog>
    </>
  );
}
