"use client";

import type { ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { dropDrafts } from "@/components/api/drafts";
import { useInvalidate } from "@/components/api/use-api";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { CLIENT_PATHS, type ClientDialogProps } from "./client-form";

const CONSEQUENCES = [
  "Its events, contacts, conversations, endpoints, deliveries and audit log are erased. Unfinished deliveries are never sent.",
  "Its API keys and portal links stop working, and its members lose access, at once.",
  "Its accounts return to this workspace, which stores their new events. Numbers that forward stop doing so.",
  "Backups, exported files and what endpoints have already received stay.",
];

export function DeleteClientDialog({ client: { id, name }, onClose }: ClientDialogProps): ReactNode {
  const invalidate = useInvalidate();

  async function remove(): Promise<void> {
    await api.delete("/v1/clients/{id}", { path: { id } }).finally(() => invalidate(...CLIENT_PATHS));
    dropDrafts(id);
    toast.success(`${name} is deleted`, {
      description: "What it held is erased in the background. The Overview shows the progress.",
    });
  }

  return (
    <ConfirmDialog
      open
      danger
      onOpenChange={onClose}
      title={`Delete ${name}?`}
      description="This cannot be undone."
      mustType={name}
      confirmLabel="Delete and erase"
      onConfirm={remove}
    >
      <ul className="list-disc space-y-1 pl-5">
        {CONSEQUENCES.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </ConfirmDialog>
  );
}
