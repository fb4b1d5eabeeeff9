"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "./button";
import { FormError } from "./callout";
import { Dialog, DialogCancel, DialogFooter, type DialogProps } from "./dialog";

interface ConfirmDialogProps extends Pick<DialogProps, "open" | "onOpenChange" | "title" | "description"> {
  confirmLabel: string;
  /** In place of Cancel, where that is what is being confirmed. */
  dismissLabel?: string;
  danger?: boolean;
  /** The dialog closes when this resolves, and shows the message when it rejects. */
  onConfirm: () => Promise<unknown>;
  children?: ReactNode;
}

export function ConfirmDialog(props: ConfirmDialogProps): ReactNode {
  const { open, onOpenChange, title, description } = props;
  return (
    <Dialog open={open} onOpenChange={onOpenChange} title={title} description={description} size="sm">
      <Confirmation {...props} />
    </Dialog>
  );
}

function Confirmation({
  confirmLabel,
  dismissLabel,
  danger,
  onConfirm,
  onOpenChange,
  children,
}: ConfirmDialogProps): ReactNode {
  const confirm = useMutation({ mutationFn: onConfirm, onSuccess: () => onOpenChange(false) });
  return (
    <>
      {children}
      <FormError message={confirm.error?.message} />
      <DialogFooter>
        <DialogCancel>{dismissLabel}</DialogCancel>
        <Button
          variant={danger ? "danger" : "primary"}
          loading={confirm.isPending}
          onClick={() => confirm.mutate()}
        >
          {confirmLabel}
        </Button>
      </DialogFooter>
    </>
  );
}
