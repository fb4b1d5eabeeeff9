"use client";

import { useState, type ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useInvalidate } from "@/components/api/use-api";
import { SecretReveal } from "@/components/endpoints/secret-reveal";
import { Dialog, type DialogProps } from "@/components/ui/dialog";
import type { ChangedConnection, Connection } from "@/lib/ingest/connections/schemas";
import { ModeForm, type ModeRequest } from "./mode-form";
import { numberName } from "./modes";

type ModeDialogProps = Pick<DialogProps, "open" | "onOpenChange"> & { connection: Connection };

export function ModeDialog({ connection, open, onOpenChange }: ModeDialogProps): ReactNode {
  const [withSecret, setWithSecret] = useState<ChangedConnection>();
  const invalidate = useInvalidate();

  function finish(): void {
    setWithSecret(undefined);
    onOpenChange(false);
  }

  async function save(request: ModeRequest): Promise<void> {
    const changed = await api.patch("/v1/connections/{id}", { path: { id: connection.id }, body: request });
    if (changed.secret) setWithSecret(changed);
    await invalidate("/v1/connections", "/v1/webhooks");
    if (changed.secret) return;
    toast.success(`${numberName(changed)} is in ${changed.mode} mode`);
    finish();
  }

  return (
    <Dialog
      open={open || withSecret !== undefined}
      onOpenChange={onOpenChange}
      dismissible={!withSecret}
      size="lg"
      title={withSecret ? "Store the signing secret" : `Choose a mode for ${numberName(connection)}`}
    >
      {withSecret?.secret && withSecret.format ? (
        <SecretReveal secret={withSecret.secret} format={withSecret.format} onDone={finish} />
      ) : (
        <ModeForm connection={connection} save={save} />
      )}
    </Dialog>
  );
}
