"use client";

import type { ReactNode } from "react";
import { useFormState, useWatch, type UseFormReturn } from "react-hook-form";
import { hasRaw } from "@/components/shared/formats";
import { Field } from "@/components/ui/field";
import { Input, Textarea } from "@/components/ui/input";
import { Switch } from "@/components/ui/switch";
import { DEFAULT_MAX_CONCURRENCY } from "@/lib/delivery/endpoints/schemas";
import { MASK } from "@/lib/delivery/formats/custom-headers";
import { checkHeaderLines, type EndpointValues } from "./endpoint-values";
import { NumbersField } from "./numbers-field";

/** The fields under More options, which opens when one of them is refused. */
export const OPTION_NAMES = [
  "phone_number_ids",
  "headers",
  "max_concurrency",
  "rate_limit_per_second",
  "secret",
] as const;

export function EndpointOptions({
  form,
  isNew,
}: {
  form: UseFormReturn<EndpointValues>;
  isNew: boolean;
}): ReactNode {
  const { control, register } = form;
  const { errors } = useFormState({ control });
  const [numbers, includeRaw, format] = useWatch({
    control,
    name: ["phone_number_ids", "include_raw", "format"],
  });
  return (
    <div className="grid gap-4 sm:grid-cols-2 *:sm:col-span-2">
      <NumbersField control={control} />
      {hasRaw(format) && (
        <Switch
          label="Include Meta's raw body"
          hint="It can reach 3 MB, and can show the events of other numbers."
          checked={includeRaw ?? numbers.length === 0}
          onCheckedChange={(checked) => form.setValue("include_raw", checked)}
        />
      )}
      <Field
        optional
        label="Custom headers"
        hint={`One a line, stored encrypted.${isNew ? "" : ` Leave ${MASK} to keep a value. A renamed header needs its value again.`}`}
        error={errors.headers?.message}
      >
        <Textarea
          rows={2}
          spellCheck={false}
          placeholder="Authorization: Bearer …"
          className="font-mono text-xs"
          {...register("headers", { validate: checkHeaderLines })}
        />
      </Field>
      <Field
        optional
        label="Requests at once"
        error={errors.max_concurrency?.message}
        className="sm:col-span-1!"
      >
        <Input
          inputMode="numeric"
          placeholder={String(DEFAULT_MAX_CONCURRENCY)}
          {...register("max_concurrency")}
        />
      </Field>
      <Field
        optional
        label="Requests a second"
        error={errors.rate_limit_per_second?.message}
        className="sm:col-span-1!"
      >
        <Input inputMode="numeric" placeholder="No limit" {...register("rate_limit_per_second")} />
      </Field>
      {isNew && (
        <Field
          optional
          label="Your own signing secret"
          hint="Postern makes one otherwise."
          error={errors.secret?.message}
        >
          <Input type="password" autoComplete="new-password" {...register("secret")} />
        </Field>
      )}
    </div>
  );
}
