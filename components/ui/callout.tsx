import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";
import { TONE_TEXT, TONE_WASH, type Tone } from "./tone";

const ICONS = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

type CalloutProps = Omit<ComponentProps<"div">, "title"> & {
  tone?: Tone;
  title?: ReactNode;
  action?: ReactNode;
};

export function Callout({
  tone = "neutral",
  title,
  action,
  className,
  children,
  ...props
}: CalloutProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div
      className={cn(
        "flex gap-2.5 rounded-lg border border-current/20 px-3.5 py-3",
        TONE_WASH[tone],
        TONE_TEXT[tone],
        className,
      )}
      {...props}
    >
      <Icon className="mt-0.5 size-4 shrink-0" />
      <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-4 gap-y-2">
        <div className="min-w-0 flex-1 basis-64 space-y-0.5 wrap-anywhere">
          {title && <p className="font-semibold">{title}</p>}
          {children && <div className="text-ink">{children}</div>}
        </div>
        {action && <div className="flex flex-wrap gap-2">{action}</div>}
      </div>
    </div>
  );
}

/** Why a form or an action was refused. Shows nothing without a message. */
export function FormError({ message }: { message?: string }): ReactNode {
  return message ? (
    <Callout tone="danger" role="alert">
      {message}
    </Callout>
  ) : null;
}
