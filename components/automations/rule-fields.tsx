"use client";

import type { ReactNode } from "react";
import { Controller, useFormState, useWatch, type UseFormReturn } from "react-hook-form";
import { EventTypePicker } from "@/components/endpoints/event-type-picker";
import { Checkbox } from "@/components/ui/checkbox";
import { Disclosure } from "@/components/ui/disclosure";
import { FieldGroup } from "@/components/ui/field";
import { Input, Textarea } from "@/components/ui/input";
import { SegmentedControl } from "@/components/ui/segmented-control";
import type { ActionType } from "@/lib/inbox/automations/schemas";
import { ACTION_WORDS } from "./action-words";
import type { AutomationValues } from "./automation-values";

interface FieldsProps {
  form: UseFormReturn<AutomationValues>;
}

const CODE = { className: "font-mono text-xs", rows: 6, spellCheck: false };

export function describeTypes(types: string[]): string {
  if (types.includes("*")) return "Every event";
  return types.join() === "message.inbound" ? "Incoming messages" : types.join(", ") || "No events yet";
}

export function EventsField({ form: { control } }: FieldsProps): ReactNode {
  return (
    <Controller
      control={control}
      name="event_types"
      render={({ field, fieldState }) => (
        <FieldGroup label="Runs on" error={fieldState.error?.message}>
          <Disclosure
            summary={<span className="font-normal wrap-anywhere">{describeTypes(field.value)}</span>}
          >
            <div className="space-y-2">
              <EventTypePicker value={field.value} onChange={field.onChange} />
            </div>
          </Disclosure>
        </FieldGroup>
      )}
    />
  );
}

const FILTER_KINDS = [
  { value: "none", label: "All of them" },
  { value: "keywords", label: "Keywords" },
  { value: "json", label: "A filter" },
] as const;

const FILTER_HINTS = {
  none: undefined,
  keywords: "Separate them with commas. The whole message must be one of them, in any letter case.",
  json: 'The same as an endpoint\'s filter, such as {"data.message.type": "image"}.',
};

export function FilterField({ form: { control, register } }: FieldsProps): ReactNode {
  const { errors } = useFormState({ control });
  return (
    <Controller
      control={control}
      name="filterKind"
      render={({ field: { value: kind, onChange } }) => (
        <FieldGroup label="Which of them" hint={FILTER_HINTS[kind]} error={errors.filter?.message}>
          <SegmentedControl label="Which of them" options={FILTER_KINDS} value={kind} onChange={onChange} />
          {kind === "keywords" && (
            <Input aria-label="Keywords" autoComplete="off" {...register("keywords")} />
          )}
          {kind === "json" && <Textarea aria-label="Filter" {...CODE} {...register("filter")} />}
        </FieldGroup>
      )}
    />
  );
}

const REPLY_KINDS = [
  { value: "text", label: "Text" },
  { value: "json", label: "Meta's JSON" },
] as const;

function ReplyField({ form: { control, register, setValue } }: FieldsProps): ReactNode {
  const kind = useWatch({ control, name: "replyKind" });
  return (
    <div className="ml-6.5 flex flex-col gap-1.5">
      <SegmentedControl
        label="Kind of reply"
        options={REPLY_KINDS}
        value={kind}
        onChange={(next) => setValue("replyKind", next)}
      />
      {kind === "text" ? (
        <Textarea key="text" aria-label="Words of the reply" dir="auto" {...register("replyText")} />
      ) : (
        <Textarea key="json" aria-label="The reply as JSON" {...CODE} {...register("replyJson")} />
      )}
      <p className="text-xs text-muted">
        {kind === "json" &&
          "Any message body of Meta's, such as a template or buttons, without an addressee. "}
        It is not sent if a person has answered within the hour, or if the message is over 15 minutes old.
      </p>
    </div>
  );
}

const USUAL_ORDER = Object.keys(ACTION_WORDS) as ActionType[];

export function ActionsField({ form }: FieldsProps): ReactNode {
  return (
    <Controller
      control={form.control}
      name="actions"
      render={({ field: { value: chosen, onChange }, fieldState }) => (
        <FieldGroup label="What it does" error={fieldState.error?.message}>
          {USUAL_ORDER.map((type) => (
            <div key={type} className="space-y-1.5">
              <Checkbox
                label={ACTION_WORDS[type].todo}
                checked={chosen.includes(type)}
                onCheckedChange={(checked) =>
                  onChange(USUAL_ORDER.filter((each) => (each === type ? checked : chosen.includes(each))))
                }
              />
              {type === "reply" && chosen.includes(type) && <ReplyField form={form} />}
            </div>
          ))}
        </FieldGroup>
      )}
    />
  );
}
