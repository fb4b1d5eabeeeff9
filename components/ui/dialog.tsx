"use client";

import { X } from "lucide-react";
import { useQueryState } from "nuqs";
import { Dialog as Primitive } from "radix-ui";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { Button } from "./button";
import { cn } from "./cn";

const WIDTHS = { sm: "max-w-md", md: "max-w-xl", lg: "max-w-3xl" };

export interface DialogProps {
  open: boolean;
  onOpenChange: (open: boolean) => void;
  title: ReactNode;
  description?: ReactNode;
  size?: keyof typeof WIDTHS;
  /** When false, only the dialog's own buttons close it. */
  dismissible?: boolean;
  /** Mounted only while open, so a form inside starts afresh each time. */
  children: ReactNode;
}

export function Dialog({
  open,
  onOpenChange,
  title,
  description,
  size = "md",
  dismissible = true,
  children,
}: DialogProps): ReactNode {
  const focus = useReturnFocus();
  return (
    <Primitive.Root open={open} onOpenChange={dismissible ? onOpenChange : undefined}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-50 flex scroll-pb-20 items-start justify-center overflow-y-auto bg-wall/55 p-3 sm:px-6 sm:py-[8vh]">
          <Primitive.Content
            {...focus}
            // A stray click would throw away what has been typed.
            onInteractOutside={(event) => event.preventDefault()}
            {...(description ? {} : { "aria-describedby": undefined })}
            className={cn("relative floating w-full min-w-0 animate-rise p-5 outline-none", WIDTHS[size])}
          >
            <Primitive.Title className="pr-8 text-base font-semibold wrap-anywhere">{title}</Primitive.Title>
            {description && (
              <Primitive.Description asChild>
                <div className="mt-1 wrap-anywhere text-muted">{description}</div>
              </Primitive.Description>
            )}
            <div className="mt-4 flex flex-col gap-4">{children}</div>
            {dismissible && (
              <Primitive.Close asChild>
                <Button variant="ghost" size="icon-sm" aria-label="Close" className="absolute top-4 right-4">
                  <X />
                </Button>
              </Primitive.Close>
            )}
          </Primitive.Content>
        </Primitive.Overlay>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

/** The row of buttons. It goes last in the dialog, or last in the dialog's form. */
export function DialogFooter({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="sticky -bottom-3 z-10 -mx-5 mt-1 -mb-5 flex flex-wrap items-center justify-end gap-2 rounded-b-lg border-t bg-canvas px-5 py-3 sm:-bottom-[8vh]">
      {children}
    </div>
  );
}

export function DialogCancel({ children = "Cancel" }: { children?: ReactNode }): ReactNode {
  return (
    <Primitive.Close asChild>
      <Button>{children}</Button>
    </Primitive.Close>
  );
}

interface FocusHandlers {
  onOpenAutoFocus: (event: Event) => void;
  onCloseAutoFocus: (event: Event) => void;
}

/** Radix returns focus only to its own trigger, and these dialogs are opened by state: a row, a link, a key. */
export function useReturnFocus(): FocusHandlers {
  const opener = useRef<Element | null>(null);
  return {
    onOpenAutoFocus: () => {
      const focused = document.activeElement;
      // A menu is gone by the time its dialog closes, so focus goes back to the menu's button.
      const menuButtonId = focused?.closest("[role=menu]")?.getAttribute("aria-labelledby");
      opener.current = menuButtonId ? document.getElementById(menuButtonId) : focused;
    },
    onCloseAutoFocus: (event) => {
      event.preventDefault();
      if (opener.current instanceof HTMLElement) opener.current.focus();
    },
  };
}

/** The state of a page's dialog for adding something. A link with `?add=1` opens it, once. */
export function useAddDialog(): Pick<DialogProps, "open" | "onOpenChange"> {
  const [asked, setAsked] = useQueryState("add");
  const [open, onOpenChange] = useState(false);
  if (asked !== null && !open) onOpenChange(true);
  useEffect(() => {
    if (asked !== null) void setAsked(null);
  }, [asked, setAsked]);
  return { open, onOpenChange };
}
