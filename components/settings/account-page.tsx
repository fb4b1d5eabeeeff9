"use client";

import type { ReactNode } from "react";
import { useForm } from "react-hook-form";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useSubmit } from "@/components/api/forms";
import { useMe } from "@/components/api/me";
import { NewPasswordField } from "@/components/signed-out/new-password-field";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { NameForm } from "./name-form";

export function AccountPage(): ReactNode {
  const { user } = useMe();
  return (
    <>
      <Section title="Your account" description={`You are signed in as ${user.email}.`}>
        <NameForm label="Your name" path="/v1/me" name={user.name} />
      </Section>
      <Section
        title="Password"
        description={user.has_password && "Changing it signs you out everywhere else."}
      >
        {user.has_password ? (
          <PasswordForm />
        ) : (
          <p className="text-muted">You use single sign-on, and have no password here.</p>
        )}
      </Section>
    </>
  );
}

function PasswordForm(): ReactNode {
  const form = useForm({ defaultValues: { current_password: "", new_password: "" } });
  const { errors, isSubmitting } = form.formState;
  const submit = useSubmit(form, async (values) => {
    await api.post("/v1/me/password", { body: values });
    form.reset();
    toast.success("Your password is changed");
  });
  return (
    <form noValidate onSubmit={submit} className="flex max-w-md flex-col gap-4">
      <Field label="Current password" error={errors.current_password?.message}>
        <Input type="password" autoComplete="current-password" {...form.register("current_password")} />
      </Field>
      <NewPasswordField
        label="New password"
        error={errors.new_password?.message}
        field={form.register("new_password")}
      />
      <FormError message={errors.root?.message} />
      <Button type="submit" variant="primary" className="self-start" loading={isSubmitting}>
        Change password
      </Button>
    </form>
  );
}
