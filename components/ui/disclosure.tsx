import { ChevronRight } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

export function Disclosure({
  summary,
  children,
  ...props
}: ComponentProps<"details"> & { summary: ReactNode }): ReactNode {
  return (
    <details {...props}>
      <summary className="flex w-fit list-none items-center gap-1 rounded-sm font-medium hover:text-accent [&::-webkit-details-marker]:hidden">
        <ChevronRight className="size-4 shrink-0 text-muted [[open]>summary>&]:rotate-90" />
        {summary}
      </summary>
      <div className="mt-3">{children}</div>
    </details>
  );
}
