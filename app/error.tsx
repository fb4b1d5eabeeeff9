"use client";

import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { CenteredFrame } from "@/components/ui/centered-frame";

export default function RootError({ retry }: { retry: () => void }): ReactNode {
  return (
    <CenteredFrame
      title="This page could not be shown"
      description="If it happens again, look in Postern's log."
    >
      <Button variant="primary" className="w-full" onClick={retry}>
        Try again
      </Button>
    </CenteredFrame>
  );
}
