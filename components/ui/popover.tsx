"use client";

import { Popover as Primitive } from "radix-ui";
import type { ComponentProps, ReactElement, ReactNode } from "react";
import { cn } from "./cn";

type PopoverProps = ComponentProps<typeof Primitive.Content> & {
  trigger: ReactElement;
  label: string;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
};

export function Popover({
  trigger,
  label,
  open,
  onOpenChange,
  className,
  ...props
}: PopoverProps): ReactNode {
  return (
    <Primitive.Root open={open} onOpenChange={onOpenChange}>
      <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content
          aria-label={label}
          align="start"
          sideOffset={6}
          collisionPadding={8}
          className={cn("floating w-72 max-w-(--radix-popper-available-width) p-3 outline-none", className)}
          {...props}
        />
      </Primitive.Portal>
    </Primitive.Root>
  );
}
