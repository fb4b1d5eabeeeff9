"use client";

import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { withQuery } from "@/components/api/urls";
import { SearchInput } from "@/components/ui/input";
import { Link } from "@/components/ui/link";
import type { Entry } from "./api-document";

interface EntryIndexProps {
  entries: Entry[];
  selectedId: string | undefined;
  onFollow: () => void;
}

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("input, a")];
  stops[stops.indexOf(event.target as HTMLElement) + step]?.focus();
}

/** The list is one tab stop, and the arrow keys move within it. */
export function EntryIndex({ entries, selectedId, onFollow }: EntryIndexProps): ReactNode {
  const [search, setSearch] = useState("");
  const list = useRef<HTMLDivElement>(null);
  // For a link straight to one operation. `scrollIntoView` would move the page as well.
  useEffect(() => {
    const selected = list.current?.querySelector<HTMLElement>("[aria-current]");
    if (selected) list.current?.scrollTo({ top: selected.offsetTop - list.current.clientHeight / 2 });
  }, []);
  const words = search.toLowerCase().split(/\s+/);
  const shown = entries.filter(({ group, title, method, path }) =>
    words.every((word) => `${group} ${title} ${method} ${path}`.toLowerCase().includes(word)),
  );
  const tabStop = shown.find(({ id }) => id === selectedId) ?? shown[0];

  return (
    <nav
      onKeyDown={moveFocus}
      aria-label="Operations"
      className="flex max-h-64 flex-col gap-2 lg:sticky lg:top-[calc(1.5rem+var(--bar))] lg:max-h-[calc(100dvh-3rem-var(--bar))]"
    >
      <SearchInput
        aria-label="Search the reference"
        placeholder="Search"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <div
        ref={list}
        className="relative space-y-3 overflow-y-auto max-lg:rounded-lg max-lg:border max-lg:p-2"
      >
        {[...new Set(shown.map(({ group }) => group))].map((group) => (
          <div key={group}>
            <p className="px-2 py-1 eyebrow">{group}</p>
            {shown
              .filter((entry) => entry.group === group)
              .map(({ id, title, method }) => (
                <Link
                  key={id}
                  href={withQuery("/reference", { operation: id })}
                  tabIndex={id === tabStop?.id ? 0 : -1}
                  onClick={onFollow}
                  aria-current={id === selectedId ? "page" : undefined}
                  className="flex items-baseline gap-2 rounded-md px-2 py-1 -outline-offset-2 hover:bg-ink/4 aria-[current]:bg-accent-soft aria-[current]:text-accent"
                >
                  <span className="w-11 shrink-0 font-mono text-[0.6875rem] text-muted">{method}</span>
                  <span className="min-w-0 wrap-anywhere">{title}</span>
                </Link>
              ))}
          </div>
        ))}
        {shown.length === 0 && <p className="px-2 text-muted">Nothing matches.</p>}
      </div>
    </nav>
  );
}
