"use client";

import type { ReactNode } from "react";
import { useForm } from "react-hook-form";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { enterConsole, signInWithPassword } from "./sign-in";
import { SignedOutForm } from "./signed-out-form";

export function SignInForm({ destination }: { destination?: string }): ReactNode {
  const form = useForm({ defaultValues: { email: "", password: "" } });
  const { errors } = form.formState;
  return (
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
  );
}
