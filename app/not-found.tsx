import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { CenteredFrame } from "@/components/ui/centered-frame";

export const metadata: Metadata = { title: "Page not found" };

export default function NotFound(): ReactNode {
  return (
    <CenteredFrame title="Page not found" description="The console has no page at this address.">
      <ButtonLink href="/" variant="primary" className="w-full">
        Go to the overview
      </ButtonLink>
    </CenteredFrame>
  );
}
