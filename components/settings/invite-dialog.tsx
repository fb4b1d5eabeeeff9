"use client";

import { useState, type ReactNode } from "react";
import { Controller, useForm } from "react-hook-form";
import { api } from "@/components/api/client";
import { useInvalidate } from "@/components/api/use-api";
import { useSubmit } from "@/components/api/use-submit";
import { useSignInOptions } from "@/components/signed-out/use-sign-in-options";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { Dialog, DialogCancel, DialogFooter, type DialogProps } from "@/components/ui/dialog";
import { Field, FieldGroup } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { RadioCards } from "@/components/ui/radio-cards";
import type { InviteInput, NewInvitation } from "@/lib/access/invitations/schemas";
import { ROLE_OPTIONS } from "./roles";
import { ShownOnce } from "./shown-once";

export function InviteDialog(dialog: Pick<DialogProps, "open" | "onOpenChange">): ReactNode {
  return (
    <Dialog {...dialog} title="Invite someone" description="They get a link that works once, for 7 days.">
      <InviteForm />
    </Dialog>
  );
}

function InviteForm(): ReactNode {
  const invalidate = useInvalidate();
  const { sends_mail } = useSignInOptions();
  const [invitation, setInvitation] = useState<NewInvitation>();
  const form = useForm<InviteInput>({ defaultValues: { email: "", role: "viewer" } });
  const { errors, isSubmitting } = form.formState;
  const submit = useSubmit(form, async (values) => {
    setInvitation(await api.post("/v1/invitations", { body: values }));
    await invalidate("/v1/invitations");
  });

  if (invitation) {
    return (
      <>
        <ShownOnce value={invitation.url} label="link">
          {sends_mail
            ? `It is also on its way to ${invitation.email}.`
            : `This server sends no mail, so pass it on to ${invitation.email} yourself.`}
        </ShownOnce>
        <DialogFooter>
          <DialogCancel>Done</DialogCancel>
        </DialogFooter>
      </>
    );
  }
  return (
    <form noValidate onSubmit={submit} className="flex flex-col gap-4">
      <Field label="Email" error={errors.email?.message}>
        <Input type="email" autoComplete="off" {...form.register("email")} />
      </Field>
      <FieldGroup label="Role">
        <Controller
          control={form.control}
          name="role"
          render={({ field }) => (
            <RadioCards label="Role" value={field.value} onChange={field.onChange} options={ROLE_OPTIONS} />
          )}
        />
      </FieldGroup>
      <FormError message={errors.root?.message} />
      <DialogFooter>
        <DialogCancel />
        <Button type="submit" variant="primary" loading={isSubmitting}>
          Send invitation
        </Button>
      </DialogFooter>
    </form>
  );
}
