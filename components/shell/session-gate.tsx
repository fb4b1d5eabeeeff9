"use client";

import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { useEffect, type ReactNode } from "react";
import { isOutOfReach, isSignedOut } from "@/components/api/api-error";
import { getMeAnywhere } from "@/components/api/choose-workspace";
import { dropDrafts } from "@/components/api/drafts";
import { askToSignIn, signOut } from "@/components/api/login";
import { MeContext, useMeQuery } from "@/components/api/me";
import { currentWorkspaceId, switchWorkspace, workspaceIn } from "@/components/api/workspace";
import { Button } from "@/components/ui/button";
import { CenteredFrame } from "@/components/ui/centered-frame";
import { useHeldSecrets } from "@/components/ui/held-secrets";
import { LogoMark } from "@/components/ui/logo";

/** Keeps the address and the page in one workspace, and returns whether they are. */
function useWorkspaceInUrl(workspaceId: string | undefined): boolean {
  const named = workspaceIn(useSearchParams());
  useEffect(() => {
    if (!workspaceId || named === workspaceId) return;
    if (named) return location.reload();
    const url = new URL(location.href);
    url.searchParams.set("workspace", workspaceId);
    history.replaceState(null, "", url);
  }, [named, workspaceId]);

  // A page that the browser brings back from memory shows what it knew then, whoever is signed in now.
  useEffect(() => {
    const reloadIfRestored = ({ persisted }: PageTransitionEvent): void =>
      void (persisted && location.reload());
    addEventListener("pageshow", reloadIfRestored);
    return () => removeEventListener("pageshow", reloadIfRestored);
  }, []);
  return named === workspaceId;
}

/** Shows the console only while it is known who is signed in, and where. The API, not this, guards the data. */
export function SessionGate({ children }: { children: ReactNode }): ReactNode {
  const { data: me, error, refetch, isFetching } = useMeQuery();
  const isInPlace = useWorkspaceInUrl(me?.workspace.id);
  const hasEnded = me !== undefined;
  const mustSignIn = isSignedOut(error);
  const isHoldingSecret = useHeldSecrets().length > 0;
  useEffect(() => {
    if (mustSignIn && !isHoldingSecret) askToSignIn({ hasEnded });
  }, [mustSignIn, isHoldingSecret, hasEnded]);

  if (me && isInPlace && !mustSignIn) {
    return (
      <MeContext key={me.user.id} value={me}>
        {children}
      </MeContext>
    );
  }
  const refusedId = isOutOfReach(error) && currentWorkspaceId();
  if (refusedId) return <NoAccess workspaceId={refusedId} />;
  if (error && !me && !mustSignIn) {
    return (
      <CenteredFrame title="The console could not be opened" description={error.message}>
        <Button variant="primary" loading={isFetching} onClick={() => refetch()}>
          Try again
        </Button>
        <Button onClick={signOut}>Sign out</Button>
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

/** Takes the place of a workspace that the server refuses, and forgets all that the tab had of it. */
function NoAccess({ workspaceId }: { workspaceId: string }): ReactNode {
  const client = useQueryClient();
  useEffect(() => {
    client.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== "/v1/me" });
    dropDrafts(workspaceId);
  }, [client, workspaceId]);

  const { data: elsewhere, error } = useQuery({ queryKey: ["/v1/me", "anywhere"], queryFn: getMeAnywhere });
  return (
    <CenteredFrame
      title="You have no access to this workspace"
      description={
        error?.message ??
        (elsewhere?.portal_ends_at
          ? `This browser is on a portal visit, which opens only ${elsewhere.workspace.name}.`
          : "You were removed from it, it has been deleted, or this link is for another account. An owner can invite you.")
      }
    >
      {elsewhere && (
        <Button variant="primary" onClick={() => switchWorkspace(elsewhere.workspace.id)}>
          <span className="truncate">Open {elsewhere.workspace.name}</span>
        </Button>
      )}
      <Button onClick={signOut}>Sign out</Button>
    </CenteredFrame>
  );
}
