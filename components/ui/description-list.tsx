import type { ReactNode } from "react";
import { cn } from "./cn";

export function DescriptionList({
  className,
  children,
}: {
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <dl
      className={cn(
        "grid grid-cols-[fit-content(40%)_minmax(0,1fr)] items-baseline gap-x-6 gap-y-2.5",
        className,
      )}
    >
      {children}
    </dl>
  );
}

export function Description({ term, children }: { term: ReactNode; children: ReactNode }): ReactNode {
  return (
    <>
      <dt className="text-muted">{term}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </>
  );
}
