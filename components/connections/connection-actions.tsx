"use client";

import { Shuffle, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { ApiError } from "@/components/api/api-error";
import { api } from "@/components/api/client";
import { useInvalidate } from "@/components/api/use-api";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import type { Connection, Mode } from "@/lib/ingest/connections/schemas";
import { numberName } from "./connection-labels";
import { ModeDialog } from "./mode-dialog";

const CONSEQUENCES: Record<Mode, string> = {
  inbox: "Its events stay.",
  forward: "Its endpoint is deleted, and unfinished deliveries to it are cancelled. Its events stay.",
  direct: "Its override is cleared, so Meta stops calling your server.",
};

/** Where the number's messages go once its own override is cleared. */
function afterwards({ mode, route }: Connection): string {
  const heir = route.whatsapp_business_account ?? route.application;
  const losesOverride = mode === "direct" || route.phone_number === route.wanted_url;
  return losesOverride && heir ? ` Meta will then send its messages to ${heir}.` : "";
}

interface ConnectionActionsProps {
  connection: Connection;
  onDeleted: () => void;
}

export function ConnectionActions({ connection, onDeleted }: ConnectionActionsProps): ReactNode {
  const [action, setAction] = useState<"mode" | "delete">();
  // Undefined until the override has once failed to clear.
  const [force, setForce] = useState<boolean>();
  const invalidate = useInvalidate();
  const dialog = (name: typeof action) => ({
    open: action === name,
    onOpenChange: () => setAction(undefined),
  });

  async function remove(): Promise<void> {
    await api
      .delete("/v1/connections/{id}", { path: { id: connection.id }, query: { force } })
      .catch((error: unknown) => {
        if (error instanceof ApiError && error.details.connection_id) setForce(false);
        throw error;
      });
    onDeleted();
    void invalidate("/v1/connections", "/v1/webhooks");
  }

  return (
    <>
      <Button variant="ghost" className="mr-auto" onClick={() => setAction("delete")}>
        <Trash2 />
        Delete
      </Button>
      <Button variant="primary" onClick={() => setAction("mode")}>
        <Shuffle />
        Change mode
      </Button>
      <ModeDialog connection={connection} {...dialog("mode")} />
      <ConfirmDialog
        {...dialog("delete")}
        danger
        title={`Delete the connection of ${numberName(connection)}?`}
        description={`${CONSEQUENCES[connection.mode]}${afterwards(connection)} If Meta posts to Postern for this number again, it comes back in inbox mode and is stored.`}
        confirmLabel="Delete connection"
        onConfirm={remove}
      >
        {force !== undefined && (
          <Checkbox
            label="Delete it anyway, and leave the override at Meta"
            checked={force}
            onCheckedChange={setForce}
          />
        )}
      </ConfirmDialog>
    </>
  );
}
