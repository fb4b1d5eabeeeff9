"use client";

import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import type { KeyboardEventHandler, ReactNode } from "react";
import { Button } from "./button";
import { useReturnFocus } from "./dialog";

export interface SheetProps {
  open: boolean;
  onOpenChange: (open: boolean) => void;
  title: ReactNode;
  description?: ReactNode;
  /** Sits beside the close button. */
  actions?: ReactNode;
  footer?: ReactNode;
  onKeyDown?: KeyboardEventHandler<HTMLDivElement>;
  children: ReactNode;
}

export function Sheet({
  open,
  onOpenChange,
  title,
  description,
  actions,
  footer,
  onKeyDown,
  children,
}: SheetProps): ReactNode {
  const focus = useReturnFocus();
  return (
    <Primitive.Root open={open} onOpenChange={onOpenChange}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-50 bg-wall/30" />
        <Primitive.Content
          {...(description ? {} : { "aria-describedby": undefined })}
          onKeyDown={onKeyDown}
          onCloseAutoFocus={focus.onCloseAutoFocus}
          onOpenAutoFocus={(event) => {
            focus.onOpenAutoFocus(event);
            // A sheet is for reading, so focus starts on the whole rather than on its first button.
            event.preventDefault();
            (event.target as HTMLElement).focus();
          }}
          className="fixed inset-y-0 right-0 z-50 flex w-full max-w-3xl animate-slide-in flex-col border-l border-line-strong bg-surface shadow-lg outline-none"
        >
          <div className="flex items-start gap-1.5 border-b px-4 py-3 sm:px-5">
            <div className="min-w-0 flex-1 pt-0.5">
              <Primitive.Title className="text-base font-semibold wrap-anywhere">{title}</Primitive.Title>
              {description && (
                <Primitive.Description asChild>
                  <div className="text-muted">{description}</div>
                </Primitive.Description>
              )}
            </div>
            {actions}
            <Primitive.Close asChild>
              <Button variant="ghost" size="icon-sm" aria-label="Close">
                <X />
              </Button>
            </Primitive.Close>
          </div>
          <div className="min-h-0 flex-1 space-y-5 overflow-y-auto p-4 sm:p-5">{children}</div>
          {footer && (
            <div className="flex flex-wrap items-center justify-end gap-2 border-t bg-canvas px-4 py-3 sm:px-5">
              {footer}
            </div>
          )}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
