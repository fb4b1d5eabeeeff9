"use client";

import type { ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { usePageForm, useSubmit } from "@/components/api/forms";
import { useInvalidate } from "@/components/api/use-api";
import { useEdit } from "@/components/api/use-edit";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";

interface NameFormProps {
  label: string;
  path: "/v1/me" | "/v1/workspace";
  name: string | null;
}

/** Changes the `name` of what is at `path`. */
export function NameForm({ label, path, name }: NameFormProps): ReactNode {
  const invalidate = useInvalidate();
  const form = usePageForm({ name: name ?? "" });
  const { errors, isDirty, isSubmitting } = form.formState;
  const edit = useEdit<{ name?: string }>({ name }, {}, isDirty);
  const submit = useSubmit(form, async (values) => {
    await edit(values, ({ expected }) => api.patch(path, { body: { ...values, expected } }));
    await invalidate("/v1/me", "/v1/members");
    form.reset(values);
    toast.success("The name is saved");
  });
  return (
    <form noValidate onSubmit={submit} className="max-w-md space-y-3">
      <Field label={label} error={errors.name?.message}>
        <div className="flex gap-2">
          <Input autoComplete="off" {...form.register("name")} />
          <Button type="submit" loading={isSubmitting}>
            Save
          </Button>
        </div>
      </Field>
      <FormError message={errors.root?.message} />
    </form>
  );
}
