"use client";

import type { ReactNode } from "react";
import { useForm, useWatch } from "react-hook-form";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useSubmit } from "@/components/api/forms";
import type { BodyOf } from "@/components/api/operations";
import { useInvalidate } from "@/components/api/use-api";
import { useEdit } from "@/components/api/use-edit";
import { FORMAT_HINTS, FormatSelect } from "@/components/shared/formats";
import { SecretReveal } from "@/components/shared/signing-secret";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { Dialog, DialogCancel, DialogFooter, type DialogProps } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { useShownOnce } from "@/components/ui/held-secrets";
import { Input } from "@/components/ui/input";
import { RadioCards } from "@/components/ui/radio-cards";
import type { FormatName } from "@/lib/delivery/formats/schemas";
import {
  DEFAULT_FORWARD_FORMAT,
  MODES,
  type ChangedConnection,
  type Connection,
  type Mode,
} from "@/lib/ingest/connections/schemas";
import { numberName } from "./connection-labels";
import { MODE_INFO, ModeTrade } from "./modes";

type ModeDialogProps = Pick<DialogProps, "open" | "onOpenChange"> & { connection: Connection };

export function ModeDialog({ connection, open, onOpenChange }: ModeDialogProps): ReactNode {
  const [withSecret, setWithSecret] = useShownOnce<ChangedConnection>(
    "signing secret",
    ({ secret }) => secret,
  );
  const invalidate = useInvalidate();

  function finish(): void {
    setWithSecret(undefined);
    onOpenChange(false);
  }

  async function save(request: ModeRequest): Promise<void> {
    const changed = await api
      .patch("/v1/connections/{id}", { path: { id: connection.id }, body: request })
      .catch(async (error: unknown) => {
        // The form's warnings follow from the present mode, which may be why it was refused.
        await invalidate("/v1/connections");
        throw error;
      });
    if (changed.secret) setWithSecret(changed);
    await invalidate("/v1/connections", "/v1/webhooks");
    if (changed.secret) return;
    toast.success(`${numberName(changed)} is in ${changed.mode} mode`);
    finish();
  }

  return (
    <Dialog
      open={open || withSecret !== undefined}
      onOpenChange={onOpenChange}
      dismissible={!withSecret}
      size="lg"
      title={withSecret ? "Store the signing secret" : `Choose a mode for ${numberName(connection)}`}
    >
      {withSecret?.secret && withSecret.format ? (
        <SecretReveal secret={withSecret.secret} format={withSecret.format} onDone={finish} />
      ) : (
        <ModeForm connection={connection} save={save} />
      )}
    </Dialog>
  );
}

interface ModeValues {
  mode: Mode;
  destination_url: string;
  format: FormatName;
  verify_token: string;
  secret: string;
}

const OPTIONS = MODES.map((value) => ({
  value,
  label: MODE_INFO[value].label,
  hint: MODE_INFO[value].summary,
}));

function hasHandshake(mode: Mode, format: FormatName): boolean {
  return mode === "direct" || (mode === "forward" && format === "meta");
}

type ModeRequest = BodyOf<"patch", "/v1/connections/{id}">;

function requestOf({ mode, destination_url, format, verify_token, secret }: ModeValues): ModeRequest {
  return {
    mode,
    ...(mode !== "inbox" && { destination_url: destination_url.trim() || null }),
    ...(mode === "forward" && { format, secret: secret.trim() || undefined }),
    ...(hasHandshake(mode, format) && { verify_token: verify_token.trim() || undefined }),
  };
}

interface ModeFormProps {
  connection: Connection;
  save: (request: ModeRequest) => Promise<void>;
}

function ModeForm({ connection, save }: ModeFormProps): ReactNode {
  const form = useForm<ModeValues>({
    defaultValues: {
      mode: connection.mode,
      destination_url: connection.destination_url ?? "",
      format: connection.format ?? DEFAULT_FORWARD_FORMAT,
      verify_token: "",
      secret: "",
    },
  });
  const { errors, isSubmitting } = form.formState;
  const [mode, format] = useWatch({ control: form.control, name: ["mode", "format"] });
  // The fields of a mode belong together, so all of them are sent.
  const edit = useEdit<ModeRequest>(connection, {});
  const submit = useSubmit(form, (values) => edit(requestOf(values), save));
  const stays = mode === connection.mode;

  function choose(next: Mode): void {
    form.setValue("mode", next);
    form.clearErrors();
  }

  return (
    <form noValidate onSubmit={submit} className="flex flex-col gap-4">
      <RadioCards
        label="Mode"
        className="sm:grid-cols-3"
        options={OPTIONS}
        value={mode}
        onChange={choose}
        disabled={isSubmitting}
      />
      <FormError message={errors.mode && `${errors.mode.message} Nothing was saved.`} />
      <ModeTrade connection={connection} mode={mode} />
      {mode !== "inbox" && (
        <div className="grid gap-4 sm:grid-cols-2">
          <Field
            label="Your server's URL"
            className="sm:col-span-2"
            hint={`It must be running: ${hasHandshake(mode, format) ? "Meta's handshake is tried on it" : "it is pinged"} before anything changes.`}
            error={errors.destination_url?.message}
          >
            <Input
              type="url"
              autoComplete="off"
              placeholder="https://example.com/webhooks/whatsapp"
              {...form.register("destination_url")}
            />
          </Field>
          {mode === "forward" && (
            <>
              <Field label="Format" hint={FORMAT_HINTS[format]} error={errors.format?.message}>
                <FormatSelect {...form.register("format")} />
              </Field>
              <Field
                optional
                label="Your own signing secret"
                hint={
                  stays
                    ? "Leave it empty to keep the present one."
                    : "Postern makes one otherwise. Give one if your server checks the ping's signature."
                }
                error={errors.secret?.message}
              >
                <Input type="password" autoComplete="new-password" {...form.register("secret")} />
              </Field>
            </>
          )}
          {hasHandshake(mode, format) && (
            <Field
              label="Verify token"
              className="sm:col-span-2"
              hint={`What your server expects as hub.verify_token.${stays ? " Leave it empty to keep it." : ""}`}
              error={errors.verify_token?.message}
            >
              <Input autoComplete="off" spellCheck={false} {...form.register("verify_token")} />
            </Field>
          )}
        </div>
      )}
      <FormError message={errors.root?.message} />
      <DialogFooter>
        <DialogCancel />
        <Button type="submit" variant="primary" loading={isSubmitting}>
          {stays ? "Save" : `Switch to ${mode}`}
        </Button>
      </DialogFooter>
    </form>
  );
}
