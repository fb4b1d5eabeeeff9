"use client";

import { ChevronDown, ChevronUp } from "lucide-react";
import { useEffect, useRef, type KeyboardEvent, type ReactNode } from "react";
import { Button } from "./button";
import type { CursorList } from "./paged-list";
import { Sheet, type SheetProps } from "./sheet";

const STEPS: Record<string, 1 | -1> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };
const USES_ARROWS = "input, select, textarea, [role=radiogroup], [data-scrolls]";

export interface RowSelection {
  list: CursorList<{ id: string }>;
  selectedId: string | null;
  onSelect: (id: string | null) => void;
}

type RowSheetProps = RowSelection & Pick<SheetProps, "title" | "description" | "footer" | "children">;

/** A sheet about one row of a list, which steps to its neighbours, across pages too. */
export function RowSheet({ list, selectedId, onSelect, ...sheet }: RowSheetProps): ReactNode {
  const { items, paging, query } = list;
  const arriving = useRef<{ page: number; row: 0 | -1 }>(null);
  const index = items.findIndex(({ id }) => id === selectedId);

  useEffect(() => {
    if (arriving.current?.page !== paging.page || query.isPlaceholderData) return;
    const row = items.at(arriving.current.row);
    arriving.current = null;
    if (row && selectedId) onSelect(row.id);
  });

  const canStep = (by: 1 | -1): boolean =>
    index >= 0 && (index + by in items || (by === 1 ? paging.hasOlder : paging.hasNewer));

  function step(by: 1 | -1): void {
    if (!canStep(by) || query.isPlaceholderData) return;
    const neighbour = items[index + by];
    if (neighbour) return onSelect(neighbour.id);
    arriving.current = { page: paging.page + by, row: by === 1 ? 0 : -1 };
    (by === 1 ? paging.older : paging.newer)();
  }

  function stepByKey(event: KeyboardEvent<HTMLElement>): void {
    const by = STEPS[event.key];
    const target = event.target as Element;
    // React also bubbles keys from the dialogs that the sheet opens.
    if (!by || event.ctrlKey || event.metaKey || !event.currentTarget.contains(target)) return;
    if (target.closest(USES_ARROWS)) return;
    event.preventDefault();
    // What had the focus is about to be replaced.
    event.currentTarget.focus();
    step(by);
  }

  const stepButton = (by: 1 | -1, label: string, keys: string, icon: ReactNode): ReactNode => (
    <Button
      size="icon-sm"
      aria-label={label}
      title={`${label} (${keys})`}
      aria-disabled={!canStep(by)}
      className="aria-disabled:opacity-40"
      onClick={() => step(by)}
    >
      {icon}
    </Button>
  );

  return (
    <Sheet
      {...sheet}
      open={selectedId !== null}
      onOpenChange={() => onSelect(null)}
      onKeyDown={stepByKey}
      actions={
        <>
          {stepButton(-1, "Newer", "↑ or K", <ChevronUp />)}
          {stepButton(1, "Older", "↓ or J", <ChevronDown />)}
        </>
      }
    />
  );
}

export function SheetSection({ title, actions, children }: SheetSectionProps): ReactNode {
  return (
    <section className="space-y-2">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <h3 className="font-semibold">{title}</h3>
        {actions}
      </div>
      {children}
    </section>
  );
}

interface SheetSectionProps {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}
