"use client";

import type { ReactNode } from "react";
import { useForm, useWatch } from "react-hook-form";
import { api } from "@/components/api/client";
import { useSubmit } from "@/components/api/forms";
import { useInvalidate } from "@/components/api/use-api";
import { useEdit } from "@/components/api/use-edit";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { Dialog, DialogCancel, DialogFooter, type DialogProps } from "@/components/ui/dialog";
import { Field, FieldGroup } from "@/components/ui/field";
import { useShownOnce } from "@/components/ui/held-secrets";
import { Input } from "@/components/ui/input";
import { RadioCards } from "@/components/ui/radio-cards";
import { ShownOnce } from "@/components/ui/shown-once";
import { Switch } from "@/components/ui/switch";
import { KIND_TRAITS, type AlertKind } from "@/lib/base/alerting/schemas";
import {
  CHANNEL_KINDS,
  CHANNEL_TYPES,
  TYPE_NAMES,
  type Channel,
  type ChannelType,
  type CreateChannelInput,
} from "@/lib/monitoring/channels/schemas";

const TYPES: Record<ChannelType, { hint: string; urlHint: string }> = {
  slack: {
    hint: "Or Discord, or Mattermost",
    urlHint: "An incoming webhook's. Add /slack to the end of Discord's.",
  },
  pagerduty: {
    hint: "Opens and resolves incidents",
    urlHint: "Only for an account in the EU: https://events.eu.pagerduty.com/v2/enqueue",
  },
  webhook: { hint: "Signed JSON, to your server", urlHint: "You get its signing secret next." },
};

const KEEP = "Leave it empty to keep it.";
/** What is ticked at first when someone starts to choose. */
const URGENT_KINDS = CHANNEL_KINDS.filter((kind) => KIND_TRAITS[kind].severity !== "warning");

interface ChannelValues {
  type: ChannelType;
  name: string;
  url: string;
  routing_key: string;
  /** Null for every kind. */
  kinds: AlertKind[] | null;
}

function valuesOf(channel?: Channel): ChannelValues {
  const { type = "slack", name, kinds = null } = channel ?? {};
  return { type, name: name ?? "", url: "", routing_key: "", kinds };
}

function requestOf({ type, name, url, routing_key, kinds }: ChannelValues): CreateChannelInput {
  return {
    type,
    name: name.trim() || null,
    url: url.trim() || undefined,
    routing_key: (type === "pagerduty" && routing_key.trim()) || undefined,
    kinds,
  };
}

/** Keep it mounted while closed: a webhook's secret is shown even if the form was dismissed meanwhile. */
export function AddChannelDialog({
  open,
  onOpenChange,
}: Pick<DialogProps, "open" | "onOpenChange">): ReactNode {
  const [secret, setSecret] = useShownOnce<string>("signing secret", (given) => given);

  function finish(next?: string): void {
    setSecret(next);
    onOpenChange(false);
  }

  return (
    <Dialog
      open={open || secret !== undefined}
      onOpenChange={onOpenChange}
      dismissible={!secret}
      title={secret ? "Store the signing secret" : "Add a channel"}
    >
      {secret ? (
        <>
          <ShownOnce value={secret} label="signing secret">
            Any Standard Webhooks library checks a request with it.
          </ShownOnce>
          <DialogFooter>
            <Button variant="primary" onClick={() => finish()}>
              I have stored the secret
            </Button>
          </DialogFooter>
        </>
      ) : (
        <ChannelForm onSaved={finish} />
      )}
    </Dialog>
  );
}

/** Adds a channel, or changes the one given. */
export function ChannelForm({
  channel,
  onSaved,
}: {
  channel?: Channel;
  onSaved: (secret?: string) => void;
}): ReactNode {
  const form = useForm({ defaultValues: valuesOf(channel) });
  const { errors, isSubmitting } = form.formState;
  const [type, kinds] = useWatch({ control: form.control, name: ["type", "kinds"] });
  const invalidate = useInvalidate();
  const edit = useEdit(channel, requestOf(valuesOf(channel)));
  const submit = useSubmit(form, async (values) => {
    if (values.kinds?.length === 0) return form.setError("kinds", { message: "Choose at least one." });
    const request = requestOf(values);
    if (channel)
      await edit(request, (body) => api.patch("/v1/alert-channels/{id}", { path: { id: channel.id }, body }));
    const created = channel ? undefined : await api.post("/v1/alert-channels", { body: request });
    void invalidate("/v1/alert-channels");
    onSaved(created?.secret);
  });

  function chooseType(chosen: ChannelType): void {
    // One service's URL must not be sent another's key.
    form.reset({ ...form.getValues(), type: chosen, url: "" });
  }

  return (
    <form noValidate onSubmit={submit} className="flex flex-col gap-4">
      {!channel && (
        <RadioCards
          label="Type"
          className="sm:grid-cols-3"
          value={type}
          onChange={chooseType}
          options={CHANNEL_TYPES.map((value) => ({
            value,
            label: TYPE_NAMES[value],
            hint: TYPES[value].hint,
          }))}
        />
      )}
      {type === "pagerduty" && (
        <Field
          label="Integration key"
          hint={channel ? KEEP : "In PagerDuty, add an Events API v2 integration to a service."}
          error={errors.routing_key?.message}
        >
          <Input type="password" autoComplete="new-password" {...form.register("routing_key")} />
        </Field>
      )}
      <Field
        label="URL"
        optional={type === "pagerduty"}
        hint={channel ? `It is at ${channel.host}. ${KEEP}` : TYPES[type].urlHint}
        error={errors.url?.message}
      >
        <Input inputMode="url" autoComplete="off" spellCheck={false} {...form.register("url")} />
      </Field>
      <Field optional label="Name" error={errors.name?.message}>
        <Input autoComplete="off" placeholder="On call" {...form.register("name")} />
      </Field>
      <KindsField
        kinds={kinds}
        error={errors.kinds?.message}
        onChange={(chosen) => form.setValue("kinds", chosen)}
      />
      <FormError message={errors.root?.message} />
      <DialogFooter>
        <DialogCancel />
        <Button type="submit" variant="primary" loading={isSubmitting}>
          {channel ? "Save changes" : "Add channel"}
        </Button>
      </DialogFooter>
    </form>
  );
}

interface KindsFieldProps {
  kinds: AlertKind[] | null;
  error: string | undefined;
  onChange: (kinds: AlertKind[] | null) => void;
}

function KindsField({ kinds, error, onChange }: KindsFieldProps): ReactNode {
  return (
    <>
      <Switch
        label="Send every kind of alert"
        checked={kinds === null}
        onCheckedChange={(checked) => onChange(checked ? null : URGENT_KINDS)}
      />
      {kinds === null ? (
        <FormError message={error} />
      ) : (
        <FieldGroup label="Send an alert when" error={error}>
          <div className="grid gap-1.5 sm:grid-cols-2">
            {CHANNEL_KINDS.map((kind) => (
              <Checkbox
                key={kind}
                label={KIND_TRAITS[kind].label}
                checked={kinds.includes(kind)}
                onCheckedChange={(checked) =>
                  onChange(checked ? [...kinds, kind] : kinds.filter((other) => other !== kind))
                }
              />
            ))}
          </div>
        </FieldGroup>
      )}
    </>
  );
}
