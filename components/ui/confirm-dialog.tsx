"use client";

import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { Button } from "./button";
import { FormError } from "./callout";
import { Dialog, DialogCancel, DialogFooter, type DialogProps } from "./dialog";
import { Field } from "./field";
import { Input } from "./input";

interface ConfirmDialogProps extends Pick<DialogProps, "open" | "onOpenChange" | "title" | "description"> {
  confirmLabel: string;
  /** In place of Cancel, where that is what is being confirmed. */
  dismissLabel?: string;
  danger?: boolean;
  /** A name to be typed first, where a slip would cost much. */
  mustType?: string;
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

const loosely = (text: string): string => text.normalize().trim().replace(/\s+/g, " ").toLowerCase();

function Confirmation({
  confirmLabel,
  dismissLabel,
  danger,
  mustType,
  onConfirm,
  onOpenChange,
  children,
}: ConfirmDialogProps): ReactNode {
  const confirm = useMutation({ mutationFn: onConfirm, onSuccess: () => onOpenChange(false) });
  const [typed, setTyped] = useState("");
  const isLocked = mustType !== undefined && loosely(typed) !== loosely(mustType);
  return (
    <>
      {children}
      {mustType !== undefined && (
        <Field label={<span className="wrap-anywhere">Type “{mustType}” to confirm</span>}>
          <Input
            autoComplete="off"
            spellCheck={false}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
            onKeyDown={({ key }) => key === "Enter" && !isLocked && !confirm.isPending && confirm.mutate()}
          />
        </Field>
      )}
      <FormError message={confirm.error?.message} />
      <DialogFooter>
        <DialogCancel>{dismissLabel}</DialogCancel>
        <Button
          variant={danger ? "danger" : "primary"}
          disabled={isLocked}
          loading={confirm.isPending}
          onClick={() => confirm.mutate()}
        >
          {confirmLabel}
        </Button>
      </DialogFooter>
    </>
  );
}
