"use client";

import type { ReactNode } from "react";
import { Dialog, type DialogProps } from "@/components/ui/dialog";
import { SourceForm } from "./source-form";

export function AddSourceDialog(dialog: Pick<DialogProps, "open" | "onOpenChange">): ReactNode {
  return (
    <Dialog
      {...dialog}
      title="Add a source"
      description="A source is one Meta app. You get a URL to paste into its dashboard."
    >
      <SourceForm onSaved={() => dialog.onOpenChange(false)} />
    </Dialog>
  );
}
