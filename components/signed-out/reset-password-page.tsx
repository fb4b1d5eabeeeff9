"use client";

import type { ReactNode } from "react";
import { useForm } from "react-hook-form";
import { api } from "@/components/api/client";
import { signInWithPassword } from "@/components/api/login";
import { enterConsole } from "@/components/api/workspace";
import { CenteredFrame } from "@/components/ui/centered-frame";
import { Link } from "@/components/ui/link";
import { NewPasswordField } from "./new-password-field";
import { SignedOutForm } from "./signed-out-form";

export function ResetPasswordPage({ token }: { token: string }): ReactNode {
  const form = useForm({ defaultValues: { password: "" } });
  const askAgain = (
    <Link href="/forgot-password" className="link">
      Ask for a new link
    </Link>
  );
  if (!token) return <CenteredFrame title="This link is incomplete" description={askAgain} />;
  return (
    <CenteredFrame
      title="Choose a new password"
      description="You will be signed out everywhere else."
      footer={askAgain}
    >
      <SignedOutForm
        form={form}
        submitLabel="Save and sign in"
        onSubmit={async ({ password }) => {
          const { email } = await api.post("/v1/password-resets/complete", { body: { token, password } });
          await signInWithPassword(email, password);
          enterConsole();
        }}
      >
        <NewPasswordField
          label="New password"
          error={form.formState.errors.password?.message}
          field={form.register("password")}
        />
      </SignedOutForm>
    </CenteredFrame>
  );
}
