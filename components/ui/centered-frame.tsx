import type { ReactNode } from "react";
import { LogoMark } from "./logo";

interface CenteredFrameProps {
  title: string;
  description?: ReactNode;
  footer?: ReactNode;
  children?: ReactNode;
}

/** The frame of every page outside the console: a door in a wall. */
export function CenteredFrame({ title, description, footer, children }: CenteredFrameProps): ReactNode {
  return (
    <main className="relative isolate flex min-h-dvh flex-col items-center justify-center px-4 py-10">
      <div className="absolute inset-0 -z-10 ashlar mask-radial-from-20% mask-radial-to-75%" />
      <div className="w-full max-w-100 rounded-t-[12.5rem] rounded-b-lg border border-line-strong bg-sunken p-2 shadow-lg">
        <div className="rounded-t-[12rem] rounded-b-sm border bg-surface px-6 pt-14 pb-7 sm:px-8">
          <div className="flex flex-col items-center text-center">
            <LogoMark className="size-9" />
            <p className="mt-3 eyebrow tracking-[0.25em]">Postern</p>
            <h1 className="mt-6 text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
            {description && <div className="mt-1 wrap-anywhere text-muted">{description}</div>}
          </div>
          {children && <div className="mt-6 flex flex-col gap-4">{children}</div>}
        </div>
      </div>
      {footer && <div className="mt-5 max-w-100 text-center text-muted">{footer}</div>}
    </main>
  );
}
