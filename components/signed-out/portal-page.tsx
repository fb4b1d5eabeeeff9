"use client";

import { useQuery } from "@tanstack/react-query";
import { useSyncExternalStore, type ReactNode } from "react";
import { ApiError, isOutOfReach, isSignedOut } from "@/components/api/api-error";
import { api } from "@/components/api/client";
import { signInWithPortalLink } from "@/components/api/login";
import type { Me } from "@/components/api/me";
import { portalHost } from "@/components/api/portal-visit";
import { useApiMutation } from "@/components/api/use-api";
import { enterConsole } from "@/components/api/workspace";
import { Button } from "@/components/ui/button";
import { Callout, FormError } from "@/components/ui/callout";
import { CenteredFrame } from "@/components/ui/centered-frame";
import { inWorkspace } from "@/components/ui/link";
import { LoadingState } from "@/components/ui/states";
import type { PortalPreview } from "@/lib/access/clients/schemas";
import { SignInLink } from "./sign-in";

const ABILITIES: Record<PortalPreview["role"], string> = {
  viewer: "see its events, deliveries and conversations",
  operator: "see its events, deliveries and conversations, reply, manage endpoints and replay",
};

const FOR_MEMBERS = (
  <>
    Have an account? <SignInLink />
  </>
);

function askForAnother(host?: string | null): string {
  return `Ask ${host || "whoever sent it"} for a new link.`;
}

/** Null when nobody is signed in. Of someone who belongs to no workspace, nothing more is known. */
function whoIsSignedIn(): Promise<Partial<Me> | null> {
  return api.get("/v1/me", {}, { workspaceId: null }).catch((error: unknown) => {
    if (isSignedOut(error)) return null;
    if (isOutOfReach(error)) return {};
    throw error;
  });
}

/** Opening it uses nothing up, since mail scanners open links. */
export function PortalPage({ token }: { token: string }): ReactNode {
  const { data, error, refetch, isFetching } = useQuery({
    queryKey: ["/v1/portal-links/preview", token],
    queryFn: () =>
      Promise.all([
        api.post("/v1/portal-links/preview", { body: { token } }, { onlyReads: true }),
        whoIsSignedIn(),
      ]),
  });
  if (error instanceof ApiError && [404, 422].includes(error.status)) {
    return (
      <CenteredFrame
        title="This link does not work"
        description={`Check that you have all of it. ${askForAnother()}`}
        footer={FOR_MEMBERS}
      />
    );
  }
  if (data) return <Entrance token={token} link={data[0]} present={data[1]} onRefused={refetch} />;
  return error ? (
    <CenteredFrame title="The portal could not be opened" description={error.message}>
      <Button variant="primary" loading={isFetching} onClick={() => refetch()}>
        Try again
      </Button>
    </CenteredFrame>
  ) : (
    <CenteredFrame title="Your portal">
      <LoadingState rows={2} />
    </CenteredFrame>
  );
}

interface EntranceProps {
  token: string;
  link: PortalPreview;
  present: Partial<Me> | null;
  onRefused: () => unknown;
}

function Entrance({ token, link, present, onRefused }: EntranceProps): ReactNode {
  const { status, role, client, parent_name: host } = link;
  const enter = (): void => enterConsole(inWorkspace("/", client.id));
  const signIn = useApiMutation(() => signInWithPortalLink(token), { onSuccess: enter, onError: onRefused });
  const isVisiting = Boolean(present?.portal_ends_at);

  // People come back through the link in their mail.
  if (status !== "ready" && isVisiting && present?.workspace?.id === client.id) {
    return (
      <CenteredFrame title={client.name} description="This link is spent, but your visit is still open.">
        <Button variant="primary" className="h-9" onClick={enter}>
          Go back in
        </Button>
      </CenteredFrame>
    );
  }
  if (status !== "ready") {
    return (
      <CenteredFrame
        title={status === "used" ? "This link has been used" : "This link has expired"}
        description={`${status === "used" ? "It works only once. " : ""}${askForAnother(host)}`}
        footer={FOR_MEMBERS}
      />
    );
  }
  return (
    <CenteredFrame
      title={client.name}
      description={`${host} lets you ${ABILITIES[role]}. The link works once, for a visit of 8 hours in this browser.`}
    >
      {present && (
        <Callout tone="warning" title="Continuing signs you out">
          {isVisiting
            ? `It ends your visit to ${present.workspace?.name}.`
            : `You are signed in${present.user ? ` as ${present.user.email}` : ""}. To stay so, open the link in a private window.`}
        </Callout>
      )}
      <FormError message={signIn.error?.message} />
      <Button
        variant="primary"
        className="h-9"
        loading={signIn.isPending || signIn.isSuccess}
        onClick={() => signIn.mutate()}
      >
        {present ? "Sign out and open the portal" : "Open the portal"}
      </Button>
    </CenteredFrame>
  );
}

const subscribeToNothing = () => () => {};

/** Where a visitor lands in place of the password form, and where a link without its token leads. */
export function VisitEnded(): ReactNode {
  // Undefined on the server, which cannot know.
  const host = useSyncExternalStore(subscribeToNothing, portalHost, () => undefined);
  if (host === undefined) return null;
  return (
    <CenteredFrame
      title={host === null ? "This link is incomplete" : "Your visit has ended"}
      description={askForAnother(host)}
      footer={FOR_MEMBERS}
    />
  );
}
