"use client";

import { Check } from "lucide-react";
import { DropdownMenu as Primitive } from "radix-ui";
import type { ComponentProps, ReactElement, ReactNode } from "react";
import { cn } from "./cn";

type MenuProps = ComponentProps<typeof Primitive.Content> & { trigger: ReactElement };

export function Menu({ trigger, className, ...props }: MenuProps): ReactNode {
  return (
    <Primitive.Root modal={false}>
      <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content
          align="end"
          sideOffset={6}
          collisionPadding={8}
          className={cn(
            "floating max-h-(--radix-popper-available-height) max-w-80 min-w-48 overflow-y-auto p-1 outline-none",
            className,
          )}
          {...props}
        />
      </Primitive.Portal>
    </Primitive.Root>
  );
}

export function MenuItem({
  danger,
  className,
  ...props
}: ComponentProps<typeof Primitive.Item> & { danger?: boolean }): ReactNode {
  return (
    <Primitive.Item
      className={cn(
        "menu-item data-disabled:opacity-50",
        danger ? "text-danger" : "[&>svg]:text-muted",
        className,
      )}
      {...props}
    />
  );
}

export const MenuRadioGroup = Primitive.RadioGroup;

export function MenuRadioItem({ children, ...props }: ComponentProps<typeof Primitive.RadioItem>): ReactNode {
  return (
    <Primitive.RadioItem className="menu-item [&>svg]:text-muted" {...props}>
      {children}
      <Primitive.ItemIndicator className="ml-auto">
        <Check className="size-4 text-accent" />
      </Primitive.ItemIndicator>
    </Primitive.RadioItem>
  );
}

export function MenuLabel({ children }: { children: ReactNode }): ReactNode {
  return <Primitive.Label className="px-2 pt-1.5 pb-1 eyebrow">{children}</Primitive.Label>;
}

export function MenuSeparator(): ReactNode {
  return <Primitive.Separator className="-mx-1 my-1 border-t" />;
}
