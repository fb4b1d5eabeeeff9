"use client";

import { useState, type ReactNode } from "react";
import { Controller, useForm, useWatch } from "react-hook-form";
import { useSubmit } from "@/components/api/forms";
import { useHasClients } from "@/components/shared/clients";
import { FORMAT_HINTS, FormatSelect } from "@/components/shared/formats";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { DialogCancel, DialogFooter } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { Field, FieldGroup } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";
import { EndpointOptions, OPTION_NAMES } from "./endpoint-options";
import { checkEventTypes, valuesOf, type EndpointValues } from "./endpoint-values";
import { EventTypePicker } from "./event-type-picker";
import { FormatChange } from "./format-change";
import { ShareSwitch } from "./shared-endpoint";

interface EndpointFormProps {
  /** Left out for a new one. */
  endpoint?: Endpoint;
  save: (values: EndpointValues) => Promise<void>;
}

export function EndpointForm({ endpoint, save }: EndpointFormProps): ReactNode {
  const form = useForm({ defaultValues: valuesOf(endpoint) });
  const { errors, isSubmitting } = form.formState;
  const submit = useSubmit(form, save);
  const format = useWatch({ control: form.control, name: "format" });
  const [showsOptions, setShowsOptions] = useState(false);
  // Without clients, sharing is only one of the options.
  const offersSharing = useHasClients() || Boolean(endpoint?.for_clients);
  const shareSwitch = <ShareSwitch form={form} endpoint={endpoint} />;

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
        <FormatSelect {...form.register("format", { deps: "event_types" })} />
      </Field>
      {endpoint && <FormatChange form={form} from={endpoint.format} />}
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
          rules={{ validate: (_, values) => checkEventTypes(values) }}
          render={({ field }) => <EventTypePicker value={field.value} onChange={field.onChange} />}
        />
      </FieldGroup>
      {offersSharing && shareSwitch}
      <Disclosure
        summary="More options"
        open={showsOptions || OPTION_NAMES.some((name) => errors[name])}
        onToggle={(event) => setShowsOptions(event.currentTarget.open)}
      >
        <EndpointOptions form={form} endpoint={endpoint}>
          {!offersSharing && shareSwitch}
        </EndpointOptions>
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
