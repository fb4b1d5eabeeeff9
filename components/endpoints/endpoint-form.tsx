"use client";

import { useState, type ReactNode } from "react";
import { Controller, useForm, useFormState, useWatch, type UseFormReturn } from "react-hook-form";
import { useSubmit } from "@/components/api/forms";
import { FORMAT_HINTS, FormatSelect, hasRaw } from "@/components/shared/formats";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { DialogCancel, DialogFooter } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { Field, FieldGroup } from "@/components/ui/field";
import { Input, Textarea } from "@/components/ui/input";
import { Switch } from "@/components/ui/switch";
import { DEFAULT_MAX_CONCURRENCY, type Endpoint } from "@/lib/delivery/endpoints/schemas";
import { MASK } from "@/lib/delivery/formats/custom-headers";
import {
  checkHeaderLines,
  numbersIn,
  requestOf,
  valuesOf,
  type EndpointRequest,
  type EndpointValues,
} from "./endpoint-values";
import { EventTypePicker } from "./event-type-picker";

interface EndpointFormProps {
  /** Left out for a new one. */
  endpoint?: Endpoint;
  save: (request: EndpointRequest) => Promise<void>;
}

export function EndpointForm({ endpoint, save }: EndpointFormProps): ReactNode {
  const form = useForm({ defaultValues: valuesOf(endpoint) });
  const { errors, isSubmitting } = form.formState;
  const submit = useSubmit(form, (values) => save(requestOf(values)));
  const format = useWatch({ control: form.control, name: "format" });
  const [showsOptions, setShowsOptions] = useState(false);

  return (
    <form noValidate onSubmit={submit} className="flex flex-col gap-4">
      <Field
        label="URL"
        error={errors.url?.message}
        hint={
          endpoint
            ? "A changed URL is verified again. Deliveries wait meanwhile."
            : "Postern pings it at once, to check that it expects these events."
        }
      >
        <Input
          type="url"
          autoComplete="off"
          placeholder="https://example.com/webhooks/whatsapp"
          {...form.register("url", { required: "Give the URL of your receiver." })}
        />
      </Field>
      <Field optional label="Description" error={errors.description?.message}>
        <Input autoComplete="off" {...form.register("description")} />
      </Field>
      <Field label="Format" hint={FORMAT_HINTS[format]} error={errors.format?.message}>
        <FormatSelect {...form.register("format")} />
      </Field>
      {format === "meta" && (
        <Field
          label="Verify token"
          hint="What the receiver expects in Meta's handshake. If it checks signatures with your app secret, make that the signing secret."
          error={errors.verify_token?.message}
        >
          <Input autoComplete="off" spellCheck={false} {...form.register("verify_token")} />
        </Field>
      )}
      <FieldGroup label="Events" error={errors.event_types?.message}>
        <Controller
          control={form.control}
          name="event_types"
          rules={{ required: "Choose at least one event type." }}
          render={({ field }) => <EventTypePicker value={field.value} onChange={field.onChange} />}
        />
      </FieldGroup>
      <Disclosure
        summary="More options"
        open={showsOptions || OPTION_NAMES.some((name) => errors[name])}
        onToggle={(event) => setShowsOptions(event.currentTarget.open)}
      >
        <EndpointOptions form={form} isNew={!endpoint} />
      </Disclosure>
      <FormError message={errors.root?.message} />
      <DialogFooter>
        <DialogCancel />
        <Button type="submit" variant="primary" loading={isSubmitting}>
          {endpoint ? "Save changes" : "Add endpoint"}
        </Button>
      </DialogFooter>
    </form>
  );
}

const OPTION_NAMES = [
  "phone_number_ids",
  "headers",
  "max_concurrency",
  "rate_limit_per_second",
  "secret",
] as const;

function EndpointOptions({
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
      <Field
        optional
        label="Phone number ids"
        hint="Only events of these numbers, separated by commas. Meta's ids, not the numbers themselves."
        error={errors.phone_number_ids?.message}
      >
        <Input autoComplete="off" {...register("phone_number_ids")} />
      </Field>
      {hasRaw(format) && (
        <Switch
          label="Include Meta's raw body"
          hint="It can reach 3 MB, and can show the events of other numbers."
          checked={includeRaw ?? numbersIn(numbers).length === 0}
          onCheckedChange={(checked) => form.setValue("include_raw", checked)}
        />
      )}
      <Field
        optional
        label="Custom headers"
        hint={`One a line, stored encrypted.${isNew ? "" : ` Leave ${MASK} to keep a value.`}`}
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
