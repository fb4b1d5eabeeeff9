"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useForm } from "react-hook-form";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useSubmit } from "@/components/api/forms";
import { useMe } from "@/components/api/me";
import { useInvalidate } from "@/components/api/use-api";
import { Button, ButtonLink } from "@/components/ui/button";
import { Callout, FormError } from "@/components/ui/callout";
import { Dialog, DialogCancel, DialogFooter, type DialogProps } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { formatCount } from "@/components/ui/format";
import { Input, Select } from "@/components/ui/input";
import { QueryState } from "@/components/ui/states";
import type { Source } from "@/lib/ingest/sources/schemas";

export function ImportDialog(dialog: Pick<DialogProps, "open" | "onOpenChange">): ReactNode {
  const { workspace, parent } = useMe();
  // A client's sources are its parent's, which its own people cannot list. The server then finds the right one.
  const workspaceId = parent ? parent.id : workspace.id;
  const query = useQuery({
    queryKey: ["/v1/sources", "for importing"],
    queryFn: async () =>
      workspaceId ? (await api.get("/v1/sources", { query: { limit: 200 } }, { workspaceId })).data : [],
    enabled: dialog.open,
    staleTime: 0,
  });
  return (
    <Dialog
      {...dialog}
      size="sm"
      title="Import numbers"
      description="Adds an account's numbers in inbox mode and subscribes your app to it. No override is changed."
    >
      <QueryState query={query}>
        {(all) => {
          // A client may have a token of its own.
          const sources = all.filter(({ has_access_token }) => has_access_token || parent);
          return sources.length > 0 || parent ? (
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
  const { parent } = useMe();
  const invalidate = useInvalidate();
  const submit = useSubmit(form, async ({ source_id, waba_id }) => {
    const body = { source_id: source_id || undefined, waba_id };
    const { added, skipped } = await api.post("/v1/connections/import", { body });
    await invalidate("/v1/connections");
    toast.success(added > 0 ? `${formatCount(added, "number")} imported` : "The account has no new numbers", {
      description:
        skipped.length > 0 && `${formatCount(skipped.length, "is", "are")} connected through another source.`,
    });
    onDone();
  });

  return (
    <form noValidate onSubmit={submit} className="flex flex-col gap-4">
      {sources.length > 0 ? (
        <Field label="Source" error={errors.source_id?.message}>
          <Select {...form.register("source_id")}>
            {sources.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
      ) : (
        <FormError
          message={
            errors.source_id &&
            `Postern cannot tell which Meta app this account uses. Ask ${parent?.name} to import it.`
          }
        />
      )}
      <Field
        label="WhatsApp Business account id"
        hint={
          parent
            ? `One of those that ${parent.name} has given to this client.`
            : "In Meta's app dashboard, under WhatsApp, API Setup."
        }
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
