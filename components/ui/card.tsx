import { useId, type ComponentProps, type ReactNode } from "react";
import { cn } from "./cn";

export function Card({ className, ...props }: ComponentProps<"div">): ReactNode {
  return (
    <div
      className={cn("min-w-0 overflow-clip rounded-lg border bg-surface shadow-xs", className)}
      {...props}
    />
  );
}

interface SectionProps {
  title: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  footer?: ReactNode;
  /** No padding around the content, for a table or a list. */
  flush?: boolean;
  className?: string;
  children: ReactNode;
}

/** A card with a heading. */
export function Section({
  title,
  description,
  actions,
  footer,
  flush,
  className,
  children,
}: SectionProps): ReactNode {
  const titleId = useId();
  return (
    <Card role="region" aria-labelledby={titleId} className={cn("flex flex-col", className)}>
      <div className="flex min-h-12 flex-wrap items-center justify-between gap-x-4 gap-y-2 border-b px-4 py-2.5">
        <div className="min-w-0 flex-1 basis-40">
          <h2 id={titleId} className="font-semibold wrap-anywhere">
            {title}
          </h2>
          {description && <div className="text-xs text-muted">{description}</div>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
      <div className={cn("flex-1", !flush && "p-4")}>{children}</div>
      {footer && (
        <div className="flex flex-wrap items-center justify-end gap-2 border-t bg-canvas px-4 py-2.5">
          {footer}
        </div>
      )}
    </Card>
  );
}
