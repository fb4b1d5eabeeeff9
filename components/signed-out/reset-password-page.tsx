"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useForm } from "react-hook-form";
import { api } from "@/components/api/client";
import { signInWithNewPassword } from "@/components/api/login";
import { enterConsole } from "@/components/api/workspace";
import { CenteredFrame } from "@/components/ui/centered-frame";
import { Link } from "@/components/ui/link";
import { LoadingState } from "@/components/ui/states";
import { NewPasswordField } from "./new-password-field";
import { SignedOutForm } from "./signed-out-form";

export function ResetPasswordPage({ token }: { token: string }): ReactNode {
  const form = useForm({ defaultValues: { password: "" } });
  const { data: account, error } = useQuery({
    queryKey: ["/v1/password-resets/preview", token],
    queryFn: () => api.post("/v1/password-resets/preview", { body: { token } }, { onlyReads: true }),
    enabled: token !== "",
    staleTime: Infinity,
  });
  const askAgain = (
    <Link href="/forgot-password" className="link">
      Ask for a new link
    </Link>
  );
  if (!token) return <CenteredFrame title="This link is incomplete" description={askAgain} />;
  if (error)
    return <CenteredFrame title="This link cannot be opened" description={error.message} footer={askAgain} />;
  if (!account) {
    return (
      <CenteredFrame title="Reset your password">
        <LoadingState rows={2} />
      </CenteredFrame>
    );
  }
  return (
    <CenteredFrame
      title="Choose a new password"
      description={`For ${account.email}. You will be signed out everywhere else.`}
      footer={askAgain}
    >
      <SignedOutForm
        form={form}
        submitLabel="Save and sign in"
        onSubmit={async ({ password }) => {
          const { email } = await api.post("/v1/password-resets/complete", { body: { token, password } });
          await signInWithNewPassword(email, password);
          enterConsole();
        }}
      >
        {/* Tells a password manager whose password this is. */}
        <input hidden readOnly autoComplete="username" value={account.email} />
        <NewPasswordField
          label="New password"
          error={form.formState.errors.password?.message}
          field={form.register("password")}
        />
      </SignedOutForm>
    </CenteredFrame>
  );
}
