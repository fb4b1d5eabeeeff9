"use client";

import { Menu, Search, X } from "lucide-react";
import { Dialog } from "radix-ui";
import { useEffect, useState, type ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { Logo } from "@/components/ui/logo";
import { CommandPalette } from "./command-palette";
import { ClientBar, UnlessWithheld } from "./in-client";
import { Sidebar } from "./sidebar";

export function ConsoleShell({ children }: { children: ReactNode }): ReactNode {
  const [searching, setSearching] = useState(false);
  const { parent } = useMe();

  useEffect(() => {
    function togglePalette(event: KeyboardEvent): void {
      if (!(event.metaKey || event.ctrlKey) || event.key.toLowerCase() !== "k") return;
      event.preventDefault();
      // Leaving the page from under a dialog would lose what has been typed in it.
      setSearching(document.querySelector("[role=dialog]") === null);
    }
    document.addEventListener("keydown", togglePalette);
    return () => document.removeEventListener("keydown", togglePalette);
  }, []);

  return (
    // Whatever fills or sticks to the window leaves `--bar` free.
    <div className={cn("min-h-dvh lg:pl-56", parent ? "[--bar:2.25rem]" : "[--bar:0px]")}>
      <a
        href="#content"
        className="fixed top-2 left-2 z-60 rounded-md bg-accent px-3 py-1.5 font-medium text-on-accent not-focus:sr-only"
      >
        Skip to content
      </a>
      <aside aria-label="Console" className="fixed inset-y-0 left-0 w-56 max-lg:hidden">
        <Sidebar onSearch={() => setSearching(true)} />
      </aside>
      <NarrowHeader onSearch={() => setSearching(true)} />
      <ClientBar />
      <main
        id="content"
        tabIndex={-1}
        className="mx-auto flex max-w-7xl flex-col gap-5 px-4 pt-5 pb-16 outline-none sm:px-8 sm:pt-7"
      >
        <UnlessWithheld>{children}</UnlessWithheld>
      </main>
      <CommandPalette open={searching} onOpenChange={setSearching} />
    </div>
  );
}

function NarrowHeader({ onSearch }: { onSearch: () => void }): ReactNode {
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
