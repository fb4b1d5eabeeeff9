"use client";

import { signOut } from "next-auth/react";
import type { ReactNode } from "react";
import { MeContext, useMeQuery } from "@/components/api/me";
import { isSignedOut } from "@/components/api/query-provider";
import { Button } from "@/components/ui/button";
import { CenteredFrame } from "@/components/ui/centered-frame";
import { LogoMark } from "@/components/ui/logo";

export async function leaveConsole(): Promise<void> {
  // next-auth would redirect to the address it was configured with, which need not be the one in use.
  await signOut({ redirect: false });
  location.assign(new URL("/sign-in", location.href));
}

/** Holds the console back until it is known who is signed in. The API, not this, guards the data. */
export function SessionGate({ children }: { children: ReactNode }): ReactNode {
  const { data: me, error, refetch, isFetching } = useMeQuery();
  if (me) {
    return (
      <MeContext key={me.workspace.id} value={me}>
        {children}
      </MeContext>
    );
  }
  if (error && !isSignedOut(error)) {
    return (
      <CenteredFrame title="The console could not be opened" description={error.message}>
        <Button variant="primary" loading={isFetching} onClick={() => refetch()}>
          Try again
        </Button>
        <Button onClick={leaveConsole}>Sign out</Button>
      </CenteredFrame>
    );
  }
  return (
    <div role="status" aria-label="Loading" className="flex min-h-dvh">
      <div className="w-56 bg-wall max-lg:hidden" />
      <LogoMark className="m-auto size-8 animate-pulse text-line-strong" />
    </div>
  );
}
