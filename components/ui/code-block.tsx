import type { ReactNode } from "react";
import { cn } from "./cn";
import { CopyButton } from "./copy";

export interface CodeFrameProps {
  /** What the text is, as in "Response body". */
  label: string;
  /** Shows the label, where nothing around the text says what it is. */
  captioned?: boolean;
  /** Goes on the scrolling text, as in `max-h-40`. */
  className?: string;
}

/** A scrolling box of monospace text, with a button that copies `copies`. */
export function CodeFrame({
  label,
  captioned,
  className,
  copies,
  children,
}: CodeFrameProps & { copies: string | (() => string); children: ReactNode }): ReactNode {
  return (
    <div className="relative min-w-0 rounded-md border bg-canvas">
      {captioned && (
        <p aria-hidden className="border-b px-3 py-2 eyebrow">
          {label}
        </p>
      )}
      <div
        role="group"
        aria-label={label}
        tabIndex={0}
        data-scrolls
        className={cn(
          "relative max-h-96 overflow-auto rounded-md px-3 py-2 font-mono text-xs leading-5 text-ink [font-variant-ligatures:none]",
          !captioned && "pr-10",
          className,
        )}
      >
        {children}
      </div>
      <CopyButton
        value={copies}
        label={`Copy ${label.toLowerCase()}`}
        className={cn("absolute right-1 bg-canvas", captioned ? "top-0.5" : "top-1")}
      />
    </div>
  );
}

export function CodeBlock({
  code,
  wrap,
  ...frame
}: CodeFrameProps & { code: string; wrap?: boolean }): ReactNode {
  return (
    <CodeFrame copies={code} {...frame}>
      <pre className={cn(wrap && "wrap-anywhere whitespace-pre-wrap")}>{code}</pre>
    </CodeFrame>
  );
}
