"use client";

import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { useFieldArray, useFormContext, useFormState } from "react-hook-form";
import { Button } from "@/components/ui/button";
import { Field, FieldGroup } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import type { Labels } from "@/lib/base/labels";

/** `external_id` and `metadata` as a form holds them. */
export interface LabelValues {
  external_id: string;
  metadata: { name: string; value: string }[];
}

export function labelValuesOf(labels?: Labels): LabelValues {
  return {
    external_id: labels?.external_id ?? "",
    metadata: Object.entries(labels?.metadata ?? {}).map(([name, value]) => ({ name, value })),
  };
}

export function labelsOf({ external_id, metadata }: LabelValues): Labels {
  const entries = metadata.map(({ name, value }) => [name.trim(), value] as const);
  return {
    external_id: external_id.trim() || null,
    metadata: Object.fromEntries(entries.filter(([name]) => name)),
  };
}

/** The faults that would not survive the trip to the API as an object. */
function checkMetadata(rows: LabelValues["metadata"]): string | undefined {
  if (rows.some(({ name, value }) => !name.trim() && value.trim())) return "Give each value a name.";
  const names = rows.map(({ name }) => name.trim()).filter(Boolean);
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  return repeated && `${repeated} is given twice.`;
}

/** For a form whose values include `LabelValues`, inside its `FormProvider`. */
export function LabelFields(): ReactNode {
  const { control, register } = useFormContext<LabelValues>();
  const { errors } = useFormState({ control });
  const { fields, append, remove } = useFieldArray({
    control,
    name: "metadata",
    rules: { validate: checkMetadata },
  });
  return (
    <>
      <Field
        optional
        label="External id"
        hint="Your own id for it, by which the API and postern apply find it."
        error={errors.external_id?.message}
      >
        <Input autoComplete="off" spellCheck={false} {...register("external_id")} />
      </Field>
      <FieldGroup
        optional
        label="Metadata"
        error={errors.metadata?.root?.message ?? errors.metadata?.message}
      >
        {fields.map(({ id }, index) => (
          <div key={id} className="flex gap-2">
            <Input
              aria-label={`Name of entry ${index + 1}`}
              placeholder="Name"
              autoComplete="off"
              {...register(`metadata.${index}.name`)}
            />
            <Input
              aria-label={`Value of entry ${index + 1}`}
              placeholder="Value"
              autoComplete="off"
              {...register(`metadata.${index}.value`)}
            />
            <Button
              variant="ghost"
              size="icon"
              aria-label={`Remove entry ${index + 1}`}
              onClick={() => remove(index)}
            >
              <X />
            </Button>
          </div>
        ))}
        <Button size="sm" className="self-start" onClick={() => append({ name: "", value: "" })}>
          <Plus />
          Add an entry
        </Button>
      </FieldGroup>
    </>
  );
}
