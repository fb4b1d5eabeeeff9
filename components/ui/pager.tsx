import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button";

export interface Paging {
  page: number;
  hasNewer: boolean;
  hasOlder: boolean;
  newer: () => void;
  older: () => void;
}

export function Pager({ paging }: { paging: Paging }): ReactNode {
  if (!paging.hasNewer && !paging.hasOlder) return null;
  return (
    <div className="flex items-center gap-2 border-t px-4 py-2">
      <span aria-live="polite" className="mr-auto text-xs text-muted tabular-nums">
        Page {paging.page}
      </span>
      <Button size="sm" disabled={!paging.hasNewer} onClick={paging.newer}>
        <ChevronLeft />
        Newer
      </Button>
      <Button size="sm" disabled={!paging.hasOlder} onClick={paging.older}>
        Older
        <ChevronRight />
      </Button>
    </div>
  );
}
