import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "@/components/ui/cn";

export interface Step {
  title: string;
  done: boolean;
  /** These three are shown until the step is done. */
  hint: string;
  action?: ReactNode;
  details?: ReactNode;
}

export function ChecklistStep({ step, number }: { step: Step; number: number }): ReactNode {
  const { title, done, hint, action, details } = step;
  return (
    <li className="flex gap-3 px-4 py-3 sm:gap-4">
      <span
        aria-hidden
        className={cn(
          "grid size-5 shrink-0 place-items-center rounded-full text-xs font-medium sm:mx-2.5",
          done ? "bg-success-soft text-success" : "border border-line-strong text-muted",
        )}
      >
        {done ? <Check className="size-3.5" /> : number}
      </span>
      <div className="min-w-0 flex-1 space-y-3">
        <div className="flex flex-wrap items-center gap-x-6 gap-y-2">
          <div className="min-w-0 flex-1 basis-64">
            <p className={done ? "text-muted" : "font-semibold"}>
              {title}
              <span className="sr-only">{done ? ": done" : ": to do"}</span>
            </p>
            {!done && <p className="text-muted">{hint}</p>}
          </div>
          {!done && action}
        </div>
        {!done && details}
      </div>
    </li>
  );
}
