"use client";

import type { ReactNode } from "react";
import { useForm } from "react-hook-form";
import { api } from "@/components/api/client";
import { signInWithNewPassword } from "@/components/api/login";
import { enterConsole } from "@/components/api/workspace";
import { CenteredFrame } from "@/components/ui/centered-frame";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { inWorkspace } from "@/components/ui/link";
import { NewPasswordField } from "./new-password-field";
import { SignInLink, useSignInOptions } from "./sign-in";
import { SignedOutForm } from "./signed-out-form";

export function SetupPage({ token }: { token: string }): ReactNode {
  const { needs_owner } = useSignInOptions();
  const form = useForm({ defaultValues: { email: "", password: "", workspace_name: "Default" } });
  const { errors } = form.formState;
  if (needs_owner === false) {
    return <CenteredFrame title="Postern has an owner already" description={<SignInLink />} />;
  }
  if (!token) {
    return (
      <CenteredFrame
        title="This link is incomplete"
        description="Open the whole link that Postern printed when it started."
      />
    );
  }
  return (
    <CenteredFrame
      title="Create the owner"
      description="This account can do everything, and invites the others."
    >
      <SignedOutForm
        form={form}
        submitLabel="Create account"
        onSubmit={async (values) => {
          const { email, workspace_id } = await api.post("/v1/setup", { body: { ...values, token } });
          await signInWithNewPassword(email, values.password);
          enterConsole(inWorkspace("/", workspace_id));
        }}
      >
        <Field label="Email" hint="Alerts go here until you choose otherwise." error={errors.email?.message}>
          <Input type="email" autoComplete="username" {...form.register("email")} />
        </Field>
        <NewPasswordField
          label="Password"
          error={errors.password?.message}
          field={form.register("password")}
        />
        <Field label="Workspace name" error={errors.workspace_name?.message}>
          <Input autoComplete="organization" {...form.register("workspace_name")} />
        </Field>
      </SignedOutForm>
    </CenteredFrame>
  );
}
