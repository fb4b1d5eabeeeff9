"use client";

import { ThemeProvider } from "next-themes";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import { Tooltip } from "radix-ui";
import type { ReactNode } from "react";
import { Toaster } from "sonner";
import { QueryProvider } from "@/components/api/query-provider";
import { StrandedSecrets } from "@/components/ui/held-secrets";

const TOAST_CLASSES = {
  toast: "floating pointer-events-auto flex w-full items-start gap-2.5 px-3.5 py-3 font-sans text-sm",
  title: "font-medium wrap-anywhere",
  description: "text-muted! wrap-anywhere",
  content: "min-w-0 flex-1",
  icon: "relative size-5 shrink-0",
  success: "[&_svg]:text-success",
  warning: "[&_svg]:text-warning",
  error: "[&_svg]:text-danger",
  actionButton: "link shrink-0 font-medium",
};

export function Providers({ nonce, children }: { nonce?: string; children: ReactNode }): ReactNode {
  return (
    <ThemeProvider attribute="class" nonce={nonce} disableTransitionOnChange>
      <NuqsAdapter>
        <QueryProvider>
          <Tooltip.Provider delayDuration={250}>
            {children}
            <StrandedSecrets />
          </Tooltip.Provider>
          <Toaster
            expand
            position="bottom-center"
            toastOptions={{ unstyled: true, classNames: TOAST_CLASSES }}
          />
        </QueryProvider>
      </NuqsAdapter>
    </ThemeProvider>
  );
}
