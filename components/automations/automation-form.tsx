"use client";

import type { ReactNode } from "react";
import { Controller, useForm } from "react-hook-form";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useSubmit } from "@/components/api/forms";
import { useCan } from "@/components/api/me";
import { useInvalidate } from "@/components/api/use-api";
import { useEdit } from "@/components/api/use-edit";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { DialogCancel, DialogFooter } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Switch } from "@/components/ui/switch";
import type { Automation } from "@/lib/inbox/automations/schemas";
import { settingsOf, valuesOf, type AutomationValues, type Settings } from "./automation-values";
import { HoursField } from "./hours-field";
import { ActionsField, EventsField, FilterField } from "./rule-fields";
import { RulePreview } from "./rule-preview";

interface AutomationFormProps {
  /** A saved automation, or the settings that a new one starts from. */
  start: Automation | Settings;
  onSaved: () => void;
}

export function AutomationForm({ start, onSaved }: AutomationFormProps): ReactNode {
  const canOperate = useCan("operate");
  const invalidate = useInvalidate();
  const id = "id" in start ? start.id : undefined;
  const form = useForm<AutomationValues>({ defaultValues: valuesOf(start) });
  const { errors, isSubmitting } = form.formState;
  const edit = useEdit(start, settingsOf(valuesOf(start)));

  const submit = useSubmit(form, async (values) => {
    const settings = settingsOf(values);
    const saved = id
      ? await edit(settings, (body) => api.patch("/v1/automations/{id}", { path: { id }, body }))
      : await api.post("/v1/automations", { body: settings });
    await invalidate("/v1/automations");
    toast.success(`The automation is saved, and is ${saved.enabled ? "on" : "off"}`);
    onSaved();
  });

  return (
    <form noValidate onSubmit={submit} className="flex flex-col gap-4">
      <fieldset disabled={!canOperate} className="flex min-w-0 flex-col gap-4">
        <Field label="Name" error={errors.name?.message}>
          <Input autoComplete="off" {...form.register("name")} />
        </Field>
        <EventsField form={form} />
        <FilterField form={form} />
        <Controller
          control={form.control}
          name="hours"
          render={({ field, fieldState }) => (
            <HoursField value={field.value} onChange={field.onChange} error={fieldState.error?.message} />
          )}
        />
        <ActionsField form={form} />
        <Field
          label="Cooldown, in minutes"
          hint="For this long, it does not do the same again in that conversation. With 0 it acts every time."
          error={errors.cooldown_minutes?.message}
        >
          <Input
            inputMode="numeric"
            className="w-28"
            autoComplete="off"
            {...form.register("cooldown_minutes")}
          />
        </Field>
        <Controller
          control={form.control}
          name="enabled"
          render={({ field }) => (
            <Switch
              label="On"
              hint="It runs only on events that come after it is switched on."
              checked={field.value}
              onCheckedChange={field.onChange}
            />
          )}
        />
      </fieldset>
      {canOperate && <RulePreview control={form.control} automationId={id} />}
      <FormError message={errors.root?.message} />
      <DialogFooter>
        <DialogCancel>{canOperate ? "Cancel" : "Close"}</DialogCancel>
        {canOperate && (
          <Button type="submit" variant="primary" loading={isSubmitting}>
            Save automation
          </Button>
        )}
      </DialogFooter>
    </form>
  );
}
