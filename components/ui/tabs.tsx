"use client";

import { usePathname } from "next/navigation";
import { Tabs as Primitive } from "radix-ui";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";
import { Link } from "./link";

const LIST = "flex flex-wrap gap-x-5 shadow-[inset_0_-1px_var(--line)]";
const TAB = cn(
  "flex h-9 shrink-0 items-center gap-1.5 border-b-2 border-transparent font-medium whitespace-nowrap text-muted -outline-offset-2 hover:text-ink",
  "aria-selected:border-accent aria-selected:text-ink aria-[current=page]:border-accent aria-[current=page]:text-ink",
);

export const Tabs = Primitive.Root;

export function TabList({ className, ...props }: ComponentProps<typeof Primitive.List>): ReactNode {
  return <Primitive.List className={cn(LIST, className)} {...props} />;
}

export function Tab({ className, ...props }: ComponentProps<typeof Primitive.Trigger>): ReactNode {
  return <Primitive.Trigger className={cn(TAB, className)} {...props} />;
}

export function TabPanel({ className, ...props }: ComponentProps<typeof Primitive.Content>): ReactNode {
  return <Primitive.Content className={cn("mt-3", className)} {...props} />;
}

/** Tabs that are pages of their own. */
export function NavTabs({
  label,
  links,
}: {
  label: string;
  links: readonly { href: string; label: string }[];
}): ReactNode {
  const pathname = usePathname();
  return (
    <nav aria-label={label} className={LIST}>
      {links.map((link) => (
        <Link
          key={link.href}
          href={link.href}
          aria-current={pathname === link.href ? "page" : undefined}
          className={TAB}
        >
          {link.label}
        </Link>
      ))}
    </nav>
  );
}
