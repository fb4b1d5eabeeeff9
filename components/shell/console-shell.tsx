"use client";

import { useEffect, useState, type ReactNode } from "react";
import { CommandPalette } from "./command-palette";
import { NarrowHeader } from "./narrow-header";
import { Sidebar } from "./sidebar";

export function ConsoleShell({ children }: { children: ReactNode }): ReactNode {
  const [searching, setSearching] = useState(false);

  useEffect(() => {
    function togglePalette(event: KeyboardEvent): void {
      if (!(event.metaKey || event.ctrlKey) || event.key.toLowerCase() !== "k") return;
      event.preventDefault();
      // Leaving the page from under a dialog could lose a secret that is shown only once.
      setSearching(document.querySelector("[role=dialog]") === null);
    }
    document.addEventListener("keydown", togglePalette);
    return () => document.removeEventListener("keydown", togglePalette);
  }, []);

  return (
    <div className="min-h-dvh lg:pl-56">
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
      <main
        id="content"
        tabIndex={-1}
        className="mx-auto flex max-w-7xl flex-col gap-5 px-4 pt-5 pb-16 outline-none sm:px-8 sm:pt-7"
      >
        {children}
      </main>
      <CommandPalette open={searching} onOpenChange={setSearching} />
    </div>
  );
}
