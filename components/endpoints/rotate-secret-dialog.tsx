"use client";

import type { ReactNode } from "react";
import { useForm } from "react-hook-form";
import { api } from "@/components/api/client";
import { useSubmit } from "@/components/api/forms";
import { useInvalidate } from "@/components/api/use-api";
import { SecretReveal } from "@/components/shared/signing-secret";
import { Button } from "@/components/ui/button";
import { Callout, FormError } from "@/components/ui/callout";
import { Dialog, DialogCancel, DialogFooter } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { useShownOnce } from "@/components/ui/held-secrets";
import { Input } from "@/components/ui/input";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";
import type { EndpointDialogProps } from "./edit-endpoint-dialog";
import { OverlapSelect, USUAL_OVERLAP_HOURS } from "./overlap-select";

export function RotateSecretDialog({ endpoint, open, onOpenChange }: EndpointDialogProps): ReactNode {
  const [secret, setSecret] = useShownOnce<string>("signing secret", String);

  function finish(): void {
    setSecret(undefined);
    onOpenChange(false);
  }

  return (
    <Dialog
      open={open || secret !== undefined}
      onOpenChange={onOpenChange}
      dismissible={!secret}
      size={secret ? "lg" : "sm"}
      title={secret ? "Store the new signing secret" : "Rotate the signing secret"}
    >
      {secret ? (
        <SecretReveal secret={secret} format={endpoint.format} onDone={finish} />
      ) : (
        <RotationForm endpoint={endpoint} onRotated={setSecret} />
      )}
    </Dialog>
  );
}

function RotationForm({
  endpoint,
  onRotated,
}: {
  endpoint: Endpoint;
  onRotated: (secret: string) => void;
}): ReactNode {
  const form = useForm({ defaultValues: { overlap_hours: USUAL_OVERLAP_HOURS, secret: "" } });
  const { errors, isSubmitting } = form.formState;
  const invalidate = useInvalidate();
  const submit = useSubmit(form, async (values) => {
    const rotated = await api.post("/v1/webhooks/{id}/rotate-secret", {
      path: { id: endpoint.id },
      body: {
        overlap_hours: Number(values.overlap_hours),
        secret: values.secret.trim() || undefined,
      },
    });
    onRotated(rotated.secret);
    void invalidate("/v1/webhooks");
  });

  return (
    <form noValidate onSubmit={submit} className="flex flex-col gap-4">
      {endpoint.previous_secret_expires_at && (
        <Callout tone="warning">
          An older signature is still being sent too. Rotating ends that at once.
        </Callout>
      )}
      <Field
        label="Keep signing with the old secret too"
        hint={
          endpoint.format === "meta"
            ? "Meta's header holds one signature, the new one, so most receivers need the new secret at once. Refused events are retried."
            : "Give your receiver the new secret before this time is up."
        }
        error={errors.overlap_hours?.message}
      >
        <OverlapSelect none="Not at all: the old secret has leaked" {...form.register("overlap_hours")} />
      </Field>
      <Field
        optional
        label="Your own new secret"
        hint="Postern makes one otherwise."
        error={errors.secret?.message}
      >
        <Input type="password" autoComplete="new-password" {...form.register("secret")} />
      </Field>
      <FormError message={errors.root?.message} />
      <DialogFooter>
        <DialogCancel />
        <Button type="submit" variant="primary" loading={isSubmitting}>
          Rotate secret
        </Button>
      </DialogFooter>
    </form>
  );
}
