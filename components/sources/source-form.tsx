"use client";

import type { ReactNode } from "react";
import { useForm } from "react-hook-form";
import { api } from "@/components/api/client";
import { typedNumber, useSubmit } from "@/components/api/forms";
import type { BodyOf } from "@/components/api/operations";
import { useInvalidate } from "@/components/api/use-api";
import { useEdit } from "@/components/api/use-edit";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { Dialog, DialogCancel, DialogFooter, type DialogProps } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import type { Source } from "@/lib/ingest/sources/schemas";

export function AddSourceDialog(dialog: Pick<DialogProps, "open" | "onOpenChange">): ReactNode {
  return (
    <Dialog
      {...dialog}
      title="Add a source"
      description="A source is one Meta app. You get a URL to paste into its dashboard."
    >
      <SourceForm onSaved={() => dialog.onOpenChange(false)} />
    </Dialog>
  );
}

interface SourceValues {
  name: string;
  app_secret: string;
  app_id: string;
  access_token: string;
  drops_token: boolean;
  verify_token: string;
  silence_alert_minutes: string;
}

function valuesOf(source?: Source): SourceValues {
  return {
    name: source?.name ?? "",
    app_secret: "",
    app_id: source?.app_id ?? "",
    access_token: "",
    drops_token: false,
    verify_token: source?.verify_token ?? "",
    silence_alert_minutes: String(source?.silence_alert_minutes ?? ""),
  };
}

function requestOf(
  values: SourceValues,
): Omit<BodyOf<"post", "/v1/sources">, "app_secret"> & { app_secret?: string } {
  return {
    name: values.name,
    app_secret: values.app_secret.trim() || undefined,
    app_id: values.app_id.trim() || null,
    access_token: values.access_token.trim() || (values.drops_token ? null : undefined),
    verify_token: values.verify_token.trim() || undefined,
    silence_alert_minutes: typedNumber(values.silence_alert_minutes),
  };
}

/** Adds a source, or changes the one given. */
export function SourceForm({ source, onSaved }: { source?: Source; onSaved: () => void }): ReactNode {
  const form = useForm({ defaultValues: valuesOf(source) });
  const { errors, isSubmitting } = form.formState;
  const invalidate = useInvalidate();
  const edit = useEdit(source, requestOf(valuesOf(source)));
  const submit = useSubmit(form, async (values) => {
    const request = requestOf(values);
    await (source
      ? edit(request, (body) => api.patch("/v1/sources/{id}", { path: { id: source.id }, body }))
      : api.post("/v1/sources", { body: { ...request, app_secret: values.app_secret.trim() } }));
    await invalidate("/v1/");
    onSaved();
  });

  return (
    <form noValidate onSubmit={submit} className="flex flex-col gap-4">
      <Field label="Name" error={errors.name?.message}>
        <Input autoComplete="off" {...form.register("name", { required: "Give the source a name." })} />
      </Field>
      <Field
        label="App secret"
        error={errors.app_secret?.message}
        hint={
          source
            ? "Leave it empty to keep it. After a change, the old one is accepted for 24 hours."
            : "In Meta's app dashboard, under App settings, Basic. With no Meta app yet, type anything."
        }
      >
        <Input
          type="password"
          autoComplete="new-password"
          {...form.register("app_secret", { required: !source && "Paste the app's secret." })}
        />
      </Field>
      <div className="grid gap-4 border-t pt-4 sm:grid-cols-2">
        <Field optional label="App id" error={errors.app_id?.message}>
          <Input autoComplete="off" {...form.register("app_id")} />
        </Field>
        <Field
          optional
          label="Access token"
          hint={
            source?.has_access_token
              ? "Leave it empty to keep it."
              : "For importing numbers, sending and media."
          }
          error={errors.access_token?.message}
        >
          <Input type="password" autoComplete="new-password" {...form.register("access_token")} />
        </Field>
        <Field
          optional
          label="Verify token"
          hint={source ? "Left empty, it stays. Give Meta a new one too." : "Postern makes one otherwise."}
          error={errors.verify_token?.message}
        >
          <Input autoComplete="off" spellCheck={false} {...form.register("verify_token")} />
        </Field>
        <Field
          optional
          label="Silence alert"
          hint="Minutes with no event before an alert."
          error={errors.silence_alert_minutes?.message}
        >
          <Input inputMode="numeric" placeholder="Off" {...form.register("silence_alert_minutes")} />
        </Field>
      </div>
      {source?.has_access_token && (
        <Checkbox
          label="Remove the stored access token"
          onCheckedChange={(checked) => form.setValue("drops_token", checked)}
        />
      )}
      <FormError message={errors.root?.message} />
      <DialogFooter>
        <DialogCancel />
        <Button type="submit" variant="primary" loading={isSubmitting}>
          {source ? "Save changes" : "Add source"}
        </Button>
      </DialogFooter>
    </form>
  );
}
