import type { ReactNode } from "react";
import { ConsoleShell } from "@/components/shell/console-shell";
import { SessionGate } from "@/components/shell/session-gate";

export default function ConsoleLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <SessionGate>
      <ConsoleShell>{children}</ConsoleShell>
    </SessionGate>
  );
}
