"use client";

import { KeyRound } from "lucide-react";
import { signIn } from "next-auth/react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/use-api";
import { Button } from "@/components/ui/button";
import type { SignInOptions } from "@/lib/access/account/schemas";

const REFUSALS = new Map([
  ["credentials", "That email address and password do not match."],
  ["rate_limited", "There were too many wrong passwords. Try again in 15 minutes, or reset the password."],
]);

export async function signInWithPassword(email: string, password: string): Promise<void> {
  const result = await signIn("credentials", { email, password, redirect: false, redirectTo: "/" });
  if (result.ok && !result.error) return;
  throw new Error(REFUSALS.get(result.code ?? "") ?? "Postern could not sign you in. Its log has the cause.");
}

/** Loads the console afresh. A link can ask for any `destination`, so only this origin is followed. */
export function enterConsole(destination = "/"): void {
  const url = URL.parse(destination, location.origin);
  location.replace(url?.origin === location.origin ? url : "/");
}

export function useSignInOptions(): Partial<SignInOptions> {
  return useApiQuery("/v1/sign-in-options").data ?? {};
}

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

export function SignInLink(): ReactNode {
  return (
    <Link href="/sign-in" className="link">
      Go to sign-in
    </Link>
  );
}
