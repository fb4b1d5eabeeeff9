"use client";

import { Menu, Search, X } from "lucide-react";
import { Dialog } from "radix-ui";
import { useState, type ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { Button } from "@/components/ui/button";
import { Logo } from "@/components/ui/logo";
import { Sidebar } from "./sidebar";

export function NarrowHeader({ onSearch }: { onSearch: () => void }): ReactNode {
  const [open, setOpen] = useState(false);
  const { workspace } = useMe();
  return (
    <header className="dark sticky top-0 z-40 flex h-12 items-center gap-2 bg-wall px-2 text-ink lg:hidden">
      <Dialog.Root open={open} onOpenChange={setOpen}>
        <Dialog.Trigger asChild>
          <Button variant="ghost" size="icon" aria-label="Open the menu">
            <Menu />
          </Button>
        </Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Overlay className="fixed inset-0 z-50 bg-wall/55" />
          <Dialog.Content
            aria-describedby={undefined}
            className="dark fixed inset-y-0 left-0 z-50 w-72 shadow-lg"
          >
            <Dialog.Title className="sr-only">Menu</Dialog.Title>
            <Dialog.Close asChild>
              <Button
                variant="ghost"
                size="icon"
                aria-label="Close the menu"
                className="absolute top-4 right-3"
              >
                <X />
              </Button>
            </Dialog.Close>
            <Sidebar
              onNavigate={() => setOpen(false)}
              onSearch={() => {
                setOpen(false);
                onSearch();
              }}
            />
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
      <Logo />
      <span className="ml-auto truncate pl-2 text-muted">{workspace.name}</span>
      <Button variant="ghost" size="icon" aria-label="Search" onClick={onSearch}>
        <Search />
      </Button>
    </header>
  );
}
