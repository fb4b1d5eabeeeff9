"use client";

import { KeyRound } from "lucide-react";
import { signIn } from "next-auth/react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { useSignInOptions } from "./use-sign-in-options";

/** Shows nothing where single sign-on is not set up. */
export function SingleSignOnButton({ destination = "/" }: { destination?: string }): ReactNode {
  if (!useSignInOptions().single_sign_on) return null;
  return (
    <Button className="h-9" onClick={() => signIn("oidc", { redirectTo: destination })}>
      <KeyRound />
      Use single sign-on
    </Button>
  );
}
