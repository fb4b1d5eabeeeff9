import type { ReactNode } from "react";
import { cn } from "./cn";
import { CopyButton } from "./copy";

interface CodeBlockProps {
  code: string;
  /** What the text is, as in "Response body". */
  label: string;
  wrap?: boolean;
  /** Goes on the scrolling text, as in `max-h-40`. */
  className?: string;
}

export function CodeBlock({ code, label, wrap, className }: CodeBlockProps): ReactNode {
  return (
    <div className="relative min-w-0 rounded-md border bg-canvas">
      <pre
        role="group"
        aria-label={label}
        tabIndex={0}
        data-scrolls
        className={cn(
          "max-h-96 overflow-auto rounded-md py-2 pr-10 pl-3 text-xs leading-5 text-ink",
          wrap && "wrap-anywhere whitespace-pre-wrap",
          className,
        )}
      >
        {code}
      </pre>
      <CopyButton
        value={code}
        label={`Copy ${label.toLowerCase()}`}
        className="absolute top-1 right-1 bg-canvas"
      />
    </div>
  );
}
