"use client";

import { useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { useForm } from "react-hook-form";
import { ApiError } from "@/components/api/api-error";
import { api } from "@/components/api/client";
import { signInWithNewPassword, signInWithPassword } from "@/components/api/login";
import { enterConsole } from "@/components/api/workspace";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { CenteredFrame } from "@/components/ui/centered-frame";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { inWorkspace } from "@/components/ui/link";
import { LoadingState } from "@/components/ui/states";
import type { SignedUp } from "@/lib/access/account/schemas";
import { NewPasswordField } from "./new-password-field";
import { SignInLink, SingleSignOnButton } from "./sign-in";
import { SignedOutForm } from "./signed-out-form";

export function InvitationPage({ token }: { token: string }): ReactNode {
  const { data: invitation, error } = useQuery({
    queryKey: ["/v1/invitations/preview", token],
    queryFn: () => api.post("/v1/invitations/preview", { body: { token } }, { onlyReads: true }),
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

interface InvitationFormProps {
  token: string;
  email: string;
}

function enterWorkspace({ workspace_id }: SignedUp): void {
  enterConsole(inWorkspace("/", workspace_id));
}

function SignUpForm({ token, email }: InvitationFormProps): ReactNode {
  const form = useForm({ defaultValues: { name: "", password: "" } });
  const { errors } = form.formState;
  return (
    <>
      <SignedOutForm
        form={form}
        submitLabel="Create account and join"
        onSubmit={async (values) => {
          const joined = await api.post("/v1/invitations/sign-up", { body: { ...values, token } });
          await signInWithNewPassword(email, values.password);
          enterWorkspace(joined);
        }}
      >
        {/* Tells a password manager whose password this is. */}
        <input hidden readOnly autoComplete="username" value={email} />
        <Field label="Your name" optional error={errors.name?.message}>
          <Input autoComplete="name" {...form.register("name")} />
        </Field>
        <NewPasswordField
          label="Password"
          error={errors.password?.message}
          field={form.register("password")}
        />
      </SignedOutForm>
      <SingleSignOnButton />
    </>
  );
}

/** Asks for the password only if the person turns out not to be signed in under the invited address. */
function AcceptForm({ token, email }: InvitationFormProps): ReactNode {
  const [refusal, setRefusal] = useState<Error>();
  const form = useForm({ defaultValues: { password: "" } });
  const accept = (): Promise<void> =>
    api.post("/v1/invitations/accept", { body: { token } }).then(enterWorkspace);

  if (!(refusal instanceof ApiError && (refusal.status === 401 || refusal.status === 403))) {
    return (
      <>
        <FormError message={refusal?.message} />
        <Button variant="primary" className="h-9" onClick={() => accept().catch(setRefusal)}>
          Accept the invitation
        </Button>
      </>
    );
  }
  return (
    <>
      <SignedOutForm
        form={form}
        submitLabel="Sign in and join"
        onSubmit={({ password }) => signInWithPassword(email, password).then(accept)}
      >
        <Field label={`Password of ${email}`}>
          <Input type="password" autoComplete="current-password" autoFocus {...form.register("password")} />
        </Field>
      </SignedOutForm>
      <SingleSignOnButton destination={location.pathname + location.search} />
    </>
  );
}
