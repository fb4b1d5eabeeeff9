"use client";

import type { ReactNode } from "react";
import { useFormState, useWatch, type UseFormReturn } from "react-hook-form";
import { canOverlap } from "@/components/shared/formats";
import { Callout } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import type { FormatName } from "@/lib/delivery/formats/schemas";
import type { EndpointValues } from "./endpoint-values";
import { OverlapSelect } from "./overlap-select";

/** What choosing another format than `from` does to the receiver. It shows nothing until one is chosen. */
export function FormatChange({
  form,
  from,
}: {
  form: UseFormReturn<EndpointValues>;
  from: FormatName;
}): ReactNode {
  const { control } = form;
  const { errors, dirtyFields } = useFormState({ control });
  const to = useWatch({ control, name: "format" });
  if (!dirtyFields.format || to === from) return null;
  const overlaps = canOverlap(from, to);
  return (
    <>
      <Callout
        tone="warning"
        role="status"
        title={overlaps ? "The signature changes" : "The body and the signature change at once"}
      >
        A receiver that expects {from} will refuse these requests{overlaps && " once the old signature stops"}
        . What is already waiting is sent in the new format too.
        {to === "standard" &&
          " The signing secret is replaced, unless it already has the form that this format needs. A new one is shown once, after you save."}
      </Callout>
      {overlaps && (
        <Field
          label="Keep the old signature too"
          hint="Change your receiver over before this time is up."
          error={errors.overlap_hours?.message}
        >
          <OverlapSelect none="Not at all" {...form.register("overlap_hours")} />
        </Field>
      )}
    </>
  );
}
