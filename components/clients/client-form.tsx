"use client";

import { useState, type ReactNode } from "react";
import { FormProvider, useForm, useWatch } from "react-hook-form";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useSubmit } from "@/components/api/forms";
import type { BodyOf } from "@/components/api/operations";
import { useInvalidate, type ReloadPath } from "@/components/api/use-api";
import { useEdit } from "@/components/api/use-edit";
import { LabelFields, labelsOf, labelValuesOf, type LabelValues } from "@/components/shared/label-fields";
import { Button } from "@/components/ui/button";
import { Callout, FormError } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { CopyId } from "@/components/ui/copy";
import { Dialog, DialogCancel, DialogFooter, type DialogProps } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { Field } from "@/components/ui/field";
import { Input, Textarea } from "@/components/ui/input";
import type { Client } from "@/lib/access/clients/schemas";

/** What changes when a client does. An account takes its numbers along. */
export const CLIENT_PATHS: ReloadPath[] = [
  "/v1/clients",
  "/v1/client-health",
  "/v1/unassigned-accounts",
  "/v1/connections",
];

export interface ClientDialogProps {
  client: Client;
  onClose: () => void;
}

type Start = Pick<Client, "name" | "waba_ids">;

export function AddClientDialog({
  start,
  ...dialog
}: Pick<DialogProps, "open" | "onOpenChange"> & { start?: Start }): ReactNode {
  return (
    <Dialog {...dialog} title="Add a client">
      <ClientForm start={start} onSaved={() => dialog.onOpenChange(false)} />
    </Dialog>
  );
}

export function EditClientDialog({ client, onClose }: ClientDialogProps): ReactNode {
  return (
    <Dialog open onOpenChange={onClose} title={`Edit ${client.name}`}>
      <ClientForm client={client} onSaved={onClose} />
    </Dialog>
  );
}

interface ClientValues extends LabelValues {
  name: string;
  waba_ids: string;
  access_token: string;
  drops_token: boolean;
}

function valuesOf(client?: Client, start: Start | undefined = client): ClientValues {
  return {
    name: start?.name ?? "",
    waba_ids: start?.waba_ids.join("\n") ?? "",
    access_token: "",
    drops_token: false,
    ...labelValuesOf(client),
  };
}

function accountsIn(text: string): string[] {
  return text.split(/[\s,;"']+/).filter(Boolean);
}

function requestOf(values: ClientValues): BodyOf<"post", "/v1/clients"> {
  return {
    name: values.name,
    waba_ids: accountsIn(values.waba_ids),
    access_token: values.access_token.trim() || (values.drops_token ? null : undefined),
    ...labelsOf(values),
  };
}

interface ClientFormProps {
  /** Left out for a new one. */
  client?: Client;
  start?: Start;
  onSaved: () => void;
}

function ClientForm({ client, start, onSaved }: ClientFormProps): ReactNode {
  const form = useForm({ defaultValues: valuesOf(client, start) });
  const { errors, isSubmitting } = form.formState;
  const [showsOptions, setShowsOptions] = useState(client !== undefined);
  const invalidate = useInvalidate();
  const edit = useEdit(client, requestOf(valuesOf(client)));
  const submit = useSubmit(form, async (values) => {
    const request = requestOf(values);
    const { name } = await (client
      ? edit(request, (body) => api.patch("/v1/clients/{id}", { path: { id: client.id }, body }))
      : api.post("/v1/clients", { body: request }));
    await invalidate(...CLIENT_PATHS);
    toast.success(`${name} is ${client ? "saved" : "added"}`);
    onSaved();
  });
  const kept = accountsIn(useWatch({ control: form.control, name: "waba_ids" }));
  const returned = client?.waba_ids.filter((id) => !kept.includes(id)) ?? [];

  return (
    <form noValidate onSubmit={submit} className="flex flex-col gap-4">
      <Field label="Name" hint={client && <CopyId value={client.id} />} error={errors.name?.message}>
        <Input autoComplete="off" {...form.register("name", { required: "Give the client a name." })} />
      </Field>
      <Field
        label="WhatsApp Business account ids"
        hint="One a line. Their numbers move to this client, and their new events are stored only there. Earlier events stay where they are."
        error={errors.waba_ids?.message}
      >
        <Textarea rows={2} spellCheck={false} className="font-mono text-xs" {...form.register("waba_ids")} />
      </Field>
      {returned.length > 0 && (
        <Callout tone="warning">
          New events of {returned.join(", ")} will be stored in this workspace, and no longer reach the
          client. Numbers that forward stop doing so.
        </Callout>
      )}
      <Disclosure
        summary="More options"
        open={showsOptions || Boolean(errors.access_token ?? errors.external_id ?? errors.metadata)}
        onToggle={(event) => setShowsOptions(event.currentTarget.open)}
      >
        <div className="flex flex-col gap-4">
          <Field
            optional
            label="Access token"
            hint={
              client?.has_access_token
                ? "It has one of its own. Leave this empty to keep it."
                : "For this client's calls to Meta. Without one, it uses the source's."
            }
            error={errors.access_token?.message}
          >
            <Input type="password" autoComplete="new-password" {...form.register("access_token")} />
          </Field>
          {client?.has_access_token && (
            <Checkbox
              label="Remove it, and use the source's"
              onCheckedChange={(checked) => form.setValue("drops_token", checked)}
            />
          )}
          <FormProvider {...form}>
            <LabelFields />
          </FormProvider>
        </div>
      </Disclosure>
      <FormError message={errors.root?.message} />
      <DialogFooter>
        <DialogCancel />
        <Button type="submit" variant="primary" loading={isSubmitting}>
          {client ? "Save changes" : "Add client"}
        </Button>
      </DialogFooter>
    </form>
  );
}
