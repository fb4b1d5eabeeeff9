"use client";

import type { ReactNode } from "react";
import { useForm, useWatch } from "react-hook-form";
import type { BodyOf } from "@/components/api/operations";
import { useSubmit } from "@/components/api/use-submit";
import { FORMAT_HINTS, FormatSelect } from "@/components/endpoints/format-select";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { DialogCancel, DialogFooter } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { RadioCards } from "@/components/ui/radio-cards";
import type { FormatName } from "@/lib/delivery/formats/schemas";
import { DEFAULT_FORWARD_FORMAT, MODES, type Connection, type Mode } from "@/lib/ingest/connections/schemas";
import { ModeTrade } from "./mode-trade";
import { MODE_INFO } from "./modes";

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

export type ModeRequest = BodyOf<"patch", "/v1/connections/{id}">;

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

export function ModeForm({ connection, save }: ModeFormProps): ReactNode {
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
  const submit = useSubmit(form, (values) => save(requestOf(values)));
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
