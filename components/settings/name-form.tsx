"use client";

import type { ReactNode } from "react";
import { useForm } from "react-hook-form";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useSubmit } from "@/components/api/forms";
import { useInvalidate } from "@/components/api/use-api";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";

interface NameFormProps {
  label: string;
  path: "/v1/me" | "/v1/workspace";
  name: string;
}

/** Changes the `name` of what is at `path`. */
export function NameForm({ label, path, name }: NameFormProps): ReactNode {
  const invalidate = useInvalidate();
  const form = useForm({ values: { name } });
  const { errors, isSubmitting } = form.formState;
  const submit = useSubmit(form, async (values) => {
    await api.patch(path, { body: values });
    await invalidate("/v1/me", "/v1/members");
    toast.success("The name is saved");
  });
  return (
    <form noValidate onSubmit={submit} className="max-w-md">
      <Field label={label} error={errors.name?.message ?? errors.root?.message}>
        <div className="flex gap-2">
          <Input autoComplete="off" {...form.register("name")} />
          <Button type="submit" loading={isSubmitting}>
            Save
          </Button>
        </div>
      </Field>
    </form>
  );
}
