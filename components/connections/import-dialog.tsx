"use client";

import type { ReactNode } from "react";
import { useForm } from "react-hook-form";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useSubmit } from "@/components/api/forms";
import { useApiQuery, useInvalidate } from "@/components/api/use-api";
import { Button, ButtonLink } from "@/components/ui/button";
import { Callout, FormError } from "@/components/ui/callout";
import { Dialog, DialogCancel, DialogFooter, type DialogProps } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { formatCount } from "@/components/ui/format";
import { Input, Select } from "@/components/ui/input";
import { QueryState } from "@/components/ui/states";
import type { Source } from "@/lib/ingest/sources/schemas";

export function ImportDialog(dialog: Pick<DialogProps, "open" | "onOpenChange">): ReactNode {
  const query = useApiQuery("/v1/sources", { query: { limit: 200 } }, { enabled: dialog.open, staleTime: 0 });
  return (
    <Dialog
      {...dialog}
      size="sm"
      title="Import numbers"
      description="Adds an account's numbers in inbox mode and subscribes your app to it. No override is changed."
    >
      <QueryState query={query}>
        {({ data }) => {
          const sources = data.filter(({ has_access_token }) => has_access_token);
          return sources.length > 0 ? (
            <ImportForm sources={sources} onDone={() => dialog.onOpenChange(false)} />
          ) : (
            <Callout
              title="No source has an access token"
              action={<ButtonLink href="/sources">Open sources</ButtonLink>}
            >
              Postern needs one to ask Meta for your numbers.
            </Callout>
          );
        }}
      </QueryState>
    </Dialog>
  );
}

function ImportForm({ sources, onDone }: { sources: Source[]; onDone: () => void }): ReactNode {
  const form = useForm({ defaultValues: { source_id: sources[0]?.id ?? "", waba_id: "" } });
  const { errors, isSubmitting } = form.formState;
  const invalidate = useInvalidate();
  const submit = useSubmit(form, async (values) => {
    const { added, skipped } = await api.post("/v1/connections/import", { body: values });
    await invalidate("/v1/connections");
    toast.success(added > 0 ? `${formatCount(added, "number")} imported` : "The account has no new numbers", {
      description:
        skipped.length > 0 && `${formatCount(skipped.length, "is", "are")} connected through another source.`,
    });
    onDone();
  });

  return (
    <form noValidate onSubmit={submit} className="flex flex-col gap-4">
      <Field label="Source" error={errors.source_id?.message}>
        <Select {...form.register("source_id")}>
          {sources.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
      </Field>
      <Field
        label="WhatsApp Business account id"
        hint="In Meta's app dashboard, under WhatsApp, API Setup."
        error={errors.waba_id?.message}
      >
        <Input
          autoComplete="off"
          inputMode="numeric"
          {...form.register("waba_id", { required: "Paste the account's id." })}
        />
      </Field>
      <FormError message={errors.root?.message} />
      <DialogFooter>
        <DialogCancel />
        <Button type="submit" variant="primary" loading={isSubmitting}>
          Import
        </Button>
      </DialogFooter>
    </form>
  );
}
