"use client";

import { Command } from "cmdk";
import { Search } from "lucide-react";
import { Dialog } from "radix-ui";
import { useState, type ReactNode } from "react";
import { useReturnFocus } from "@/components/ui/dialog";
import { Kbd } from "@/components/ui/kbd";
import { useCommands } from "./use-commands";

interface CommandPaletteProps {
  open: boolean;
  onOpenChange: (open: boolean) => void;
}

export function CommandPalette({ open, onOpenChange }: CommandPaletteProps): ReactNode {
  const focus = useReturnFocus();
  return (
    <Dialog.Root open={open} onOpenChange={onOpenChange}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-50 bg-wall/55" />
        <Dialog.Content
          {...focus}
          aria-describedby={undefined}
          className="fixed inset-x-3 top-3 floating mx-auto max-w-xl animate-rise sm:top-[14vh]"
        >
          <Dialog.Title className="sr-only">Command palette</Dialog.Title>
          <Commands onDone={() => onOpenChange(false)} />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function Commands({ onDone }: { onDone: () => void }): ReactNode {
  const [search, setSearch] = useState("");
  const groups = useCommands(search.trim());
  return (
    // Fuzzy matching would find a page in the letters of a pasted id. Ctrl K closes the palette, so no Vim keys.
    <Command label="Search or jump to" loop shouldFilter={false} vimBindings={false}>
      <div className="flex items-center gap-2.5 border-b px-4">
        <Search className="size-4 shrink-0 text-muted" />
        <Command.Input
          value={search}
          onValueChange={setSearch}
          placeholder="Jump to a page, or paste an id, wamid, phone or seq"
          className="h-12 w-full text-[1rem] outline-none placeholder:text-muted sm:text-base"
        />
      </div>
      <Command.List className="max-h-[min(26rem,60vh)] scroll-py-2 overflow-y-auto p-1.5">
        {groups.map(({ heading, commands }) => (
          <Command.Group
            key={heading}
            value={heading}
            heading={<span className="block px-2 pt-2 pb-1 eyebrow">{heading}</span>}
          >
            {commands.map(({ id, label, detail, icon: Icon, run }) => (
              <Command.Item
                key={id}
                value={id}
                className="menu-item"
                onSelect={() => {
                  onDone();
                  run();
                }}
              >
                <Icon className="text-muted" />
                <span className="truncate">{label}</span>
                {detail && (
                  <span className="min-w-0 flex-1 truncate text-right text-xs text-muted">{detail}</span>
                )}
              </Command.Item>
            ))}
          </Command.Group>
        ))}
      </Command.List>
      <p className="flex items-center gap-1.5 border-t px-4 py-2 text-xs text-muted max-sm:hidden">
        <Kbd>↑</Kbd>
        <Kbd>↓</Kbd>
        <span className="mr-2">move</span>
        <Kbd>Enter</Kbd>
        <span className="mr-2">open</span>
        <Kbd>Esc</Kbd>
        close
      </p>
    </Command>
  );
}
