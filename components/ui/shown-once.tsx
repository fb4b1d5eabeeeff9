"use client";

import { useEffect, useRef, type ReactNode } from "react";
import { CopyField } from "./copy";

export function ShownOnce({
  value,
  label,
  children,
}: {
  value: string;
  label: string;
  children: ReactNode;
}): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => box.current?.querySelector("button")?.focus(), []);
  return (
    <div ref={box} className="space-y-2 rounded-lg border border-accent/30 bg-accent-soft p-3">
      <p>
        <span className="font-semibold">This {label} is shown only once.</span> {children}
      </p>
      <CopyField value={value} label={label} />
    </div>
  );
}
