"use client";

import type { ReactNode } from "react";
import { useForm } from "react-hook-form";
import { signInWithPassword } from "@/components/api/login";
import { enterConsole } from "@/components/api/workspace";
import { Callout, FormError } from "@/components/ui/callout";
import { CenteredFrame } from "@/components/ui/centered-frame";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Link } from "@/components/ui/link";
import { SingleSignOnButton, useSignInOptions } from "./sign-in";
import { SignedOutForm } from "./signed-out-form";

const REFUSALS = new Map([
  ["login_ended", "Your login has ended. Sign in to go back to where you were."],
  ["not_invited", "Your provider knows you, but Postern does not. Ask an owner for an invitation."],
  ["email_not_verified", "Your provider did not confirm your email address."],
  [
    "domain_not_verified",
    "Microsoft did not confirm your email address. It must be in one of your organisation's domains, and the app registration must send the claims email and xms_edov.",
  ],
  [
    "other_account",
    "Another Microsoft account signs in with this address. If yours has replaced it, ask whoever runs Postern to run postern reset-password for you.",
  ],
]);

export function SignInPage({ destination, error }: { destination?: string; error?: string }): ReactNode {
  const { needs_owner } = useSignInOptions();
  const form = useForm({ defaultValues: { email: "", password: "" } });
  const { errors, submitCount } = form.formState;
  return (
    <CenteredFrame
      title="Sign in"
      footer={
        <Link href="/forgot-password" className="link">
          Forgot your password?
        </Link>
      }
    >
      {needs_owner && (
        <Callout tone="accent" title="Postern has no owner yet">
          Open the one-time link that it printed when it started.
        </Callout>
      )}
      {error && submitCount === 0 && (
        <FormError
          message={REFUSALS.get(error) ?? "That sign-in did not work. Postern's log has the cause."}
        />
      )}
      <SignedOutForm
        form={form}
        submitLabel="Sign in"
        onSubmit={async ({ email, password }) => {
          await signInWithPassword(email, password);
          enterConsole(destination);
        }}
      >
        <Field label="Email" error={errors.email?.message}>
          <Input
            type="email"
            autoComplete="username"
            {...form.register("email", { required: "Enter your email address." })}
          />
        </Field>
        <Field label="Password" error={errors.password?.message}>
          <Input
            type="password"
            autoComplete="current-password"
            {...form.register("password", { required: "Enter your password." })}
          />
        </Field>
      </SignedOutForm>
      <SingleSignOnButton destination={destination} />
    </CenteredFrame>
  );
}
