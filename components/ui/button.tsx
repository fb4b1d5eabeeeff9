import { LoaderCircle } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";
import { Link, type LinkProps } from "./link";

const VARIANTS = {
  primary: "border-transparent bg-accent text-on-accent shadow-xs hover:brightness-110",
  secondary: "border-line-strong bg-surface text-ink shadow-xs hover:bg-sunken",
  ghost: "border-transparent text-muted hover:bg-ink/6 hover:text-ink",
  danger: "border-transparent bg-danger text-on-accent shadow-xs hover:brightness-110",
};

const SIZES = {
  md: "h-8 gap-1.5 px-3 text-sm [&_svg]:size-3.5",
  sm: "h-7 gap-1.5 px-2.5 text-xs [&_svg]:size-3.5",
  icon: "size-8 [&_svg]:size-4",
  "icon-sm": "size-7 [&_svg]:size-3.5",
};

interface Look {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  className?: string;
}

export function buttonClass({ variant = "secondary", size = "md", className }: Look): string {
  return cn(
    "inline-flex shrink-0 items-center justify-center rounded-md border font-medium whitespace-nowrap select-none",
    "disabled:pointer-events-none disabled:opacity-50 aria-busy:cursor-progress [&_svg]:shrink-0",
    VARIANTS[variant],
    SIZES[size],
    className,
  );
}

export type ButtonProps = ComponentProps<"button"> & Look & { loading?: boolean };

/**
 * While `loading` it ignores presses but stays enabled, so that it keeps the keyboard's focus. One that can be
 * `loading` also ignores the second click of a double click, which a quick answer would let through.
 */
export function Button({
  variant,
  size,
  className,
  loading,
  onClick,
  children,
  ...props
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      aria-busy={loading || undefined}
      className={cn(buttonClass({ variant, size, className }), loading && "[&>svg:not(:first-child)]:hidden")}
      onClick={(event) => {
        if (loading || (loading === false && event.detail > 1)) event.preventDefault();
        else onClick?.(event);
      }}
      {...props}
    >
      {loading && <LoaderCircle className="animate-spin" />}
      {children}
    </button>
  );
}

export function ButtonLink({ variant, size, className, ...props }: LinkProps & Look): ReactNode {
  return <Link className={buttonClass({ variant, size, className })} {...props} />;
}
