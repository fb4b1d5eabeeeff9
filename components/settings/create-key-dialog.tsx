"use client";

import type { ReactNode } from "react";
import { Controller, useForm } from "react-hook-form";
import { api } from "@/components/api/client";
import { useSubmit } from "@/components/api/forms";
import { useInvalidate } from "@/components/api/use-api";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { Dialog, DialogCancel, DialogFooter, type DialogProps } from "@/components/ui/dialog";
import { Field, FieldGroup } from "@/components/ui/field";
import { useShownOnce } from "@/components/ui/held-secrets";
import { Input } from "@/components/ui/input";
import { RadioCards } from "@/components/ui/radio-cards";
import { ShownOnce } from "@/components/ui/shown-once";
import type { CreateKeyInput } from "@/lib/access/keys/schemas";

const SCOPES = [
  { value: "read", label: "Read", hint: "Lists and streams events, and changes nothing." },
  { value: "write", label: "Write", hint: "Also changes everything but the members." },
  { value: "send", label: "Send", hint: "Only sends messages, marks them read and lists templates." },
] as const;

export function CreateKeyDialog({
  open,
  onOpenChange,
}: Pick<DialogProps, "open" | "onOpenChange">): ReactNode {
  const [key, setKey] = useShownOnce<string>("key", String);
  function forget(): void {
    setKey(undefined);
    onOpenChange(false);
  }
  return (
    <Dialog
      open={open || Boolean(key)}
      onOpenChange={onOpenChange}
      dismissible={!key}
      title={key ? "Your new API key" : "Create an API key"}
    >
      {key ? (
        <>
          <ShownOnce value={key} label="key">
            Send it as <code className="text-xs">Authorization: Bearer</code>.
          </ShownOnce>
          <DialogFooter>
            <Button variant="primary" onClick={forget}>
              I have stored the key
            </Button>
          </DialogFooter>
        </>
      ) : (
        <KeyForm onCreated={setKey} />
      )}
    </Dialog>
  );
}

function KeyForm({ onCreated }: { onCreated: (key: string) => void }): ReactNode {
  const invalidate = useInvalidate();
  const form = useForm<CreateKeyInput>({ defaultValues: { name: "", scope: "read" } });
  const { errors, isSubmitting } = form.formState;
  const submit = useSubmit(form, async (values) => {
    onCreated((await api.post("/v1/api-keys", { body: values })).key);
    await invalidate("/v1/api-keys");
  });
  return (
    <form noValidate onSubmit={submit} className="flex flex-col gap-4">
      <Field
        label="Name"
        hint="What will use it. The audit log shows this name."
        error={errors.name?.message}
      >
        <Input autoComplete="off" {...form.register("name")} />
      </Field>
      <FieldGroup label="Access">
        <Controller
          control={form.control}
          name="scope"
          render={({ field }) => (
            <RadioCards label="Access" value={field.value} onChange={field.onChange} options={SCOPES} />
          )}
        />
      </FieldGroup>
      <FormError message={errors.root?.message} />
      <DialogFooter>
        <DialogCancel />
        <Button type="submit" variant="primary" loading={isSubmitting}>
          Create key
        </Button>
      </DialogFooter>
    </form>
  );
}
