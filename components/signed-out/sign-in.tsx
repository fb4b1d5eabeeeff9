"use client";

import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { signInWithProvider } from "@/components/api/login";
import { useApiMutation, useApiQuery } from "@/components/api/use-api";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { Link } from "@/components/ui/link";
import type { SignInOptions } from "@/lib/access/account/schemas";

export function useSignInOptions(): Partial<SignInOptions> {
  return useApiQuery("/v1/sign-in-options").data ?? {};
}

/** Shows nothing where single sign-on is not set up. */
export function SingleSignOnButton({ destination = "/" }: { destination?: string }): ReactNode {
  const signOn = useApiMutation(() => signInWithProvider(destination), { onError: () => undefined });
  if (!useSignInOptions().single_sign_on) return null;
  return (
    <>
      <FormError message={signOn.error?.message} />
      <Button className="h-9" loading={signOn.isPending} onClick={() => signOn.mutate()}>
        <KeyRound />
        Use single sign-on
      </Button>
    </>
  );
}

export function SignInLink(): ReactNode {
  return (
    <Link href="/sign-in" className="link">
      Go to sign-in
    </Link>
  );
}
