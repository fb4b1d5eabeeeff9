"use client";

import { tableFeatures, useTable } from "@tanstack/react-table";
import { useMemo, type KeyboardEvent, type MouseEvent, type ReactNode } from "react";
import { cn } from "./cn";
import { Link } from "./link";

const HIDDEN_BELOW = { sm: "max-sm:hidden", md: "max-md:hidden", lg: "max-lg:hidden", xl: "max-xl:hidden" };
const OPENER = "block w-full min-w-0 text-left outline-none";
const features = tableFeatures({});

export interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  /** Keeps the header for screen readers only, as over a column of buttons. */
  hideHeader?: boolean;
  hideBelow?: keyof typeof HIDDEN_BELOW;
  align?: "right";
  /** Takes the spare width and cuts its text short, so that the table fits a phone. */
  grow?: boolean;
  className?: string;
}

interface DataTableProps<Row> {
  label: string;
  columns: readonly Column<Row>[];
  rows: Row[];
  rowId: (row: Row) => string;
  /** With this or `onRowSelect` the first cell becomes the row's link, and must hold no control itself. */
  rowHref?: (row: Row) => string;
  onRowSelect?: (row: Row) => void;
  selectedId?: string | null;
}

export function DataTable<Row extends object>({
  label,
  columns,
  rows,
  rowId,
  rowHref,
  onRowSelect,
  selectedId,
}: DataTableProps<Row>): ReactNode {
  const definitions = useMemo(() => columns.map(({ header }) => ({ id: header })), [columns]);
  const table = useTable({ features, columns: definitions, data: rows, getRowId: rowId });
  const opens = Boolean(rowHref ?? onRowSelect);

  function opener(row: Row, content: ReactNode): ReactNode {
    return rowHref ? (
      <Link data-row-opener href={rowHref(row)} className={OPENER}>
        {content}
      </Link>
    ) : (
      <button data-row-opener type="button" onClick={() => onRowSelect?.(row)} className={OPENER}>
        {content}
      </button>
    );
  }

  return (
    <div className="relative overflow-x-auto -outline-offset-2" tabIndex={opens ? undefined : 0}>
      <table aria-label={label} className="w-full tabular-nums">
        <thead>
          <tr className="border-b bg-canvas/60">
            {columns.map((column) => (
              <th key={column.header} scope="col" className={cn("h-8 eyebrow", cellClass(column))}>
                <span className={cn(column.hideHeader && "sr-only")}>{column.header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="divide-y" onKeyDown={stepThroughRows}>
          {table.getRowModel().rows.map(({ id, original }) => (
            <tr
              key={id}
              aria-current={id === selectedId || undefined}
              onClick={opens ? openRow : undefined}
              className={cn(
                "-outline-offset-2 outline-accent has-[[data-row-opener]:focus-visible]:outline-2 aria-[current]:bg-accent-soft",
                opens && "cursor-pointer hover:bg-ink/3",
              )}
            >
              {columns.map((column, index) => (
                <td key={column.header} className={cn("h-9 py-1.5", cellClass(column), column.className)}>
                  {opens && index === 0 ? opener(original, column.cell(original)) : column.cell(original)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function cellClass<Row>({ align, grow, hideBelow }: Column<Row>): string {
  return cn(
    "px-2 whitespace-nowrap first:pl-4 last:pr-4 sm:px-3",
    align === "right" ? "text-right" : "text-left",
    grow && "w-full max-w-0 truncate",
    hideBelow && HIDDEN_BELOW[hideBelow],
  );
}

function openerIn(row: Element | null | undefined): HTMLElement | null | undefined {
  return row?.querySelector<HTMLElement>("[data-row-opener]");
}

function openRow({ target, currentTarget }: MouseEvent<HTMLElement>): void {
  // React also bubbles clicks from a cell's menus and dialogs, which lie outside the row.
  if (!(target instanceof Element) || !currentTarget.contains(target)) return;
  if (target.closest("a, button, input, select, label") || getSelection()?.toString()) return;
  openerIn(currentTarget)?.focus();
  openerIn(currentTarget)?.click();
}

function stepThroughRows(event: KeyboardEvent): void {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  const row = (event.target as Element).closest("[data-row-opener]")?.closest("tr");
  if (!row) return;
  event.preventDefault();
  openerIn(event.key === "ArrowDown" ? row.nextElementSibling : row.previousElementSibling)?.focus();
}
