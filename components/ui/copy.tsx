"use client";

import { Check, Copy } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { toast } from "sonner";
import { Button, type ButtonProps } from "./button";
import { cn } from "./cn";

function useCopy(): { copied: boolean; copy: (text: string) => Promise<void> } {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);

  async function copy(text: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      toast.error("The browser refused to copy", {
        description: "It copies only on HTTPS or localhost. Select the text and copy it by hand.",
      });
    }
  }
  return { copied, copy };
}

function CopyMark({ copied, className }: { copied: boolean; className?: string }): ReactNode {
  return (
    <>
      {copied ? (
        <Check className={cn(className, "text-success opacity-100")} />
      ) : (
        <Copy className={className} />
      )}
      <span aria-live="polite" className="sr-only">
        {copied && "Copied"}
      </span>
    </>
  );
}

type CopyButtonProps = Omit<ButtonProps, "value" | "onClick"> & {
  /** A function, where the text is costly to make. */
  value: string | (() => string);
  /** Names a button that has no children, as in "Copy verify token". */
  label?: string;
};

export function CopyButton({ value, label = "Copy", children, ...props }: CopyButtonProps): ReactNode {
  const { copied, copy } = useCopy();
  const iconOnly = { variant: "ghost", size: "icon-sm", "aria-label": label, title: label } as const;
  return (
    <Button
      {...(children ? {} : iconOnly)}
      {...props}
      onClick={() => copy(typeof value === "string" ? value : value())}
    >
      <CopyMark copied={copied} />
      {children}
    </Button>
  );
}

/** A monospace id that copies itself. `short` keeps both ends, since ids made together start alike. */
export function CopyId({
  value,
  short,
  className,
}: {
  value: string;
  short?: boolean;
  className?: string;
}): ReactNode {
  const { copied, copy } = useCopy();
  return (
    <button
      type="button"
      title={`Copy ${value}`}
      onClick={() => copy(value)}
      className={cn(
        "group relative inline-flex max-w-full items-center gap-1.5 rounded-sm font-mono text-xs hover:text-accent",
        className,
      )}
    >
      <span className="truncate select-text">
        {short && value.length > 16 ? `${value.slice(0, 7)}…${value.slice(-6)}` : value}
      </span>
      <CopyMark
        copied={copied}
        className="size-3 shrink-0 opacity-0 group-hover:opacity-100 group-focus-visible:opacity-100"
      />
    </button>
  );
}

/** A value to paste somewhere else, shown whole. `label` names it, as in "verify token". */
export function CopyField({ value, label }: { value: string; label: string }): ReactNode {
  return (
    <div className="flex items-start gap-1 rounded-md border bg-canvas p-0.5 pl-2.5">
      <code className="min-w-0 flex-1 py-1.5 text-xs break-all select-all">{value}</code>
      <CopyButton value={value} label={`Copy ${label}`} />
    </div>
  );
}
