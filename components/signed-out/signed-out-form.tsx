"use client";

import { useSyncExternalStore, type ReactNode } from "react";
import type { FieldValues, UseFormReturn } from "react-hook-form";
import { useSubmit } from "@/components/api/forms";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";

interface SignedOutFormProps<Values extends FieldValues> {
  form: UseFormReturn<Values>;
  submitLabel: string;
  onSubmit: (values: Values) => Promise<unknown>;
  children?: ReactNode;
}

const subscribeToNothing = () => () => {};

export function SignedOutForm<Values extends FieldValues>({
  form,
  submitLabel,
  onSubmit,
  children,
}: SignedOutFormProps<Values>): ReactNode {
  const { errors, isSubmitting, isSubmitSuccessful } = form.formState;
  const submit = useSubmit(form, onSubmit);
  // Until the scripts run, the browser would send the form itself, and what was typed would be reset.
  const isHydrated = useSyncExternalStore(
    subscribeToNothing,
    () => true,
    () => false,
  );
  return (
    <form noValidate onSubmit={submit}>
      <fieldset disabled={!isHydrated} className="flex min-w-0 flex-col gap-4">
        {children}
        <FormError message={errors.root?.message} />
        <Button type="submit" variant="primary" className="h-9" loading={isSubmitting || isSubmitSuccessful}>
          {submitLabel}
        </Button>
      </fieldset>
    </form>
  );
}
