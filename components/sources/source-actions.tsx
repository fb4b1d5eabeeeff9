"use client";

import { Ellipsis, FlaskConical, Pencil, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { useInvalidate } from "@/components/api/use-api";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Dialog } from "@/components/ui/dialog";
import { Menu, MenuItem } from "@/components/ui/menu";
import type { Source } from "@/lib/ingest/sources/schemas";
import { DeleteSourceDialog } from "./delete-source-dialog";
import { SendSampleDialog } from "./send-sample-dialog";
import { SourceForm } from "./source-form";

type Action = "sample" | "edit" | "delete";

export function SourceActions({ source }: { source: Source }): ReactNode {
  const [action, setAction] = useState<Action>();
  const close = (): void => setAction(undefined);
  const dialog = (name: Action) => ({ open: action === name, onOpenChange: close });
  return (
    <>
      <Button size="sm" onClick={() => setAction("sample")}>
        <FlaskConical />
        Send a sample
      </Button>
      <Button size="sm" onClick={() => setAction("edit")}>
        <Pencil />
        Edit
      </Button>
      <Menu
        trigger={
          <Button size="icon-sm" aria-label="More actions">
            <Ellipsis />
          </Button>
        }
      >
        <MenuItem danger onSelect={() => setAction("delete")}>
          <Trash2 />
          Delete source
        </MenuItem>
      </Menu>
      <SendSampleDialog sourceId={source.id} {...dialog("sample")} />
      <Dialog title="Edit the source" {...dialog("edit")}>
        <SourceForm source={source} onSaved={close} />
      </Dialog>
      {action === "delete" && <DeleteSourceDialog source={source} onClose={close} />}
    </>
  );
}

export function RevokeOldSecret({ source }: { source: Source }): ReactNode {
  const [isAsking, setIsAsking] = useState(false);
  const invalidate = useInvalidate();

  async function revoke(): Promise<void> {
    await api.patch("/v1/sources/{id}", {
      path: { id: source.id },
      body: { revoke_previous_app_secrets: true },
    });
    await invalidate("/v1/sources");
  }

  return (
    <>
      <Button onClick={() => setIsAsking(true)}>Revoke it now</Button>
      <ConfirmDialog
        open={isAsking}
        onOpenChange={setIsAsking}
        title="Revoke the old app secret?"
        confirmLabel="Revoke"
        onConfirm={revoke}
        danger
        description="Do this if it has leaked. Any POST that Meta still retries under the old secret will be refused, and its events lost."
      />
    </>
  );
}
