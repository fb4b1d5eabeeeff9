"use client";

import { useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { useMe } from "@/components/api/me";
import { useApiMutation, useInvalidate } from "@/components/api/use-api";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { SheetSection } from "@/components/ui/row-sheet";
import type { Connection } from "@/lib/ingest/connections/schemas";

const OVERRIDE = "/v1/sources/{id}/accounts/{waba_id}/override";

type Action = "set" | "clear";

export function AccountOverride({
  connection: { id, source_id, waba_id, route },
}: {
  connection: Connection;
}): ReactNode {
  const [action, setAction] = useState<Action>();
  const { workspace, parent } = useMe();
  // An override belongs to the source, and so in a client to the parent.
  const home = { workspaceId: parent ? parent.id : workspace.id };
  const invalidate = useInvalidate();
  const check = (): Promise<unknown> => api.post("/v1/connections/{id}/check", { path: { id } });
  // What Postern last read can be an hour old, and the question names what it would replace.
  const ask = useApiMutation(async (name: Action) => {
    await check();
    await invalidate("/v1/connections");
    setAction(name);
  });
  const button = (name: Action) => ({
    loading: ask.isPending && ask.variables === name,
    onClick: () => ask.mutate(name),
  });
  const account = { path: { id: source_id, waba_id } };
  const current = route.whatsapp_business_account;
  const dialog = (name: Action, send: () => Promise<unknown>) => ({
    open: action === name,
    onOpenChange: () => setAction(undefined),
    // The parent reads only its own connections again.
    onConfirm: () =>
      send()
        .then(() => parent && check())
        .finally(() => invalidate("/v1/connections")),
  });

  if (home.workspaceId === null) return null;
  return (
    <SheetSection title="Account's override">
      <p className="text-muted">
        If the app&apos;s callback belongs to something else, an override brings the messages of all this
        account&apos;s numbers to Postern. Template and account events still go to the app&apos;s callback.
      </p>
      <div className="flex flex-wrap gap-2">
        {!current?.endsWith(`/ingest/${source_id}`) && (
          <Button size="sm" {...button("set")}>
            Point the account at Postern
          </Button>
        )}
        {current !== null && (
          <Button size="sm" {...button("clear")}>
            Clear the account&apos;s override
          </Button>
        )}
      </div>
      <ConfirmDialog
        {...dialog("set", () => api.post(OVERRIDE, account, home))}
        title="Point the account at Postern?"
        description={`Each of its numbers that has no override of its own will come to Postern${
          (current ?? route.application) ? `, in place of ${current ?? route.application}` : ""
        }.`}
        confirmLabel="Set override"
      />
      <ConfirmDialog
        {...dialog("clear", () => api.delete(OVERRIDE, account, home))}
        danger
        title="Clear the account's override?"
        description={`It is ${current ?? "not set"}. Each of the account's numbers that has no override of its own will go to the app's callback, which is ${route.application ?? "not set"}.`}
        confirmLabel="Clear override"
      />
    </SheetSection>
  );
}
