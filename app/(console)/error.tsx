"use client";

import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { ErrorState } from "@/components/ui/states";

export default function ConsoleError({ error, retry }: { error: unknown; retry: () => void }): ReactNode {
  return (
    <>
      <PageHeader title="Something went wrong" />
      <Card>
        <ErrorState title="This page could not be shown" error={error} onRetry={retry} />
      </Card>
    </>
  );
}
