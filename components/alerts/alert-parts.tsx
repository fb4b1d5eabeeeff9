"use client";

import { useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { useCan } from "@/components/api/me";
import { useInvalidate } from "@/components/api/use-api";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import type { Alert } from "@/lib/base/alerting/schemas";

/** The console may be open at another address than the public one. */
export function pathOf({ url }: Alert): string {
  const { pathname, search } = new URL(url);
  return pathname + search;
}

export function toneOf({ severity }: Alert): "danger" | "warning" {
  return severity === "critical" || severity === "error" ? "danger" : "warning";
}

/** Shows nothing for an alert that only its cause can resolve. */
export function ResolveAlert({ alert }: { alert: Alert }): ReactNode {
  const [open, setOpen] = useState(false);
  const invalidate = useInvalidate();
  if (!useCan("operate") || !alert.can_resolve) return null;
  return (
    <>
      <Button variant="ghost" onClick={() => setOpen(true)}>
        Resolve
      </Button>
      <ConfirmDialog
        open={open}
        onOpenChange={setOpen}
        title="Resolve this alert?"
        description={`${alert.title}. The channels are told that it is over. It opens again if it happens again.`}
        confirmLabel="Resolve"
        onConfirm={() =>
          api.post("/v1/alerts/{id}/resolve", { path: { id: alert.id } }).then(() => invalidate("/v1/alerts"))
        }
      />
    </>
  );
}
