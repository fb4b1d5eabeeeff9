"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { CenteredFrame } from "@/components/shell/centered-frame";
import { LoadingState } from "@/components/ui/states";
import { AcceptForm, SignUpForm } from "./invitation-forms";
import { SignInLink } from "./sign-in-link";

export function InvitationPage({ token }: { token: string }): ReactNode {
  const { data: invitation, error } = useQuery({
    queryKey: ["/v1/invitations/preview", token],
    queryFn: () => api.post("/v1/invitations/preview", { body: { token } }),
    enabled: token !== "",
    staleTime: Infinity,
  });
  if (error ?? !token) {
    return (
      <CenteredFrame
        title="This invitation cannot be opened"
        description={error?.message ?? "The link is incomplete."}
        footer={<SignInLink />}
      />
    );
  }
  if (!invitation) {
    return (
      <CenteredFrame title="Your invitation">
        <LoadingState rows={2} />
      </CenteredFrame>
    );
  }
  const { workspace_name, invited_by, email, role, has_account } = invitation;
  const Form = has_account ? AcceptForm : SignUpForm;
  return (
    <CenteredFrame
      title={`Join ${workspace_name}`}
      description={`${invited_by} has invited ${email} as ${role}.`}
    >
      <Form token={token} email={email} />
    </CenteredFrame>
  );
}
