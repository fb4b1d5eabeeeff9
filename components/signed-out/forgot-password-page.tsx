"use client";

import { useState, type ReactNode } from "react";
import { useForm } from "react-hook-form";
import { api } from "@/components/api/client";
import { Callout } from "@/components/ui/callout";
import { CenteredFrame } from "@/components/ui/centered-frame";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import type { Account } from "@/lib/access/account/schemas";
import { SignInLink, useSignInOptions } from "./sign-in";
import { SignedOutForm } from "./signed-out-form";

export function ForgotPasswordPage(): ReactNode {
  const { sends_mail } = useSignInOptions();
  const [asked, setAsked] = useState<Account>();
  const form = useForm({ defaultValues: { email: "" } });
  return (
    <CenteredFrame
      title="Reset your password"
      description={!asked && "Postern emails you a link."}
      footer={<SignInLink />}
    >
      {asked ? (
        <Callout tone="success" role="status">
          If {asked.email} signs in with a password, a link{" "}
          {sends_mail === false ? "has been saved" : "is on its way"}. It works once, for an hour.
        </Callout>
      ) : (
        <SignedOutForm
          form={form}
          submitLabel="Send the link"
          onSubmit={async (values) => setAsked(await api.post("/v1/password-resets", { body: values }))}
        >
          <Field label="Email" error={form.formState.errors.email?.message}>
            <Input type="email" autoComplete="username" {...form.register("email")} />
          </Field>
        </SignedOutForm>
      )}
      {sends_mail === false && (
        <Callout tone="warning" title="This server sends no mail">
          It saves the email in its data folder. Whoever runs it can also print you a link with{" "}
          <code className="text-xs whitespace-nowrap">postern reset-password</code>.
        </Callout>
      )}
    </CenteredFrame>
  );
}
