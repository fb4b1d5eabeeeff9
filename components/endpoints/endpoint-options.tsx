"use client";

import type { ReactNode } from "react";
import { useFormState, useWatch, type UseFormReturn } from "react-hook-form";
import { hasRaw } from "@/components/shared/formats";
import { Field } from "@/components/ui/field";
import { Input, Select, Textarea } from "@/components/ui/input";
import { Switch } from "@/components/ui/switch";
import { DEFAULT_MAX_CONCURRENCY, type Endpoint } from "@/lib/delivery/endpoints/schemas";
import { MASK } from "@/lib/delivery/formats/custom-headers";
import {
  checkHeaderLines,
  includesRawByDefault,
  VERIFICATION_LABELS,
  type EndpointValues,
} from "./endpoint-values";
import { NumbersField } from "./numbers-field";

/** The fields under More options, which opens when one of them is refused. */
export const OPTION_NAMES = [
  "phone_number_ids",
  "headers",
  "max_concurrency",
  "rate_limit_per_second",
  "timeout_ms",
  "no_retry_statuses",
  "backlog_alert_minutes",
  "verification",
  "secret",
] as const;

export function EndpointOptions({
  form,
  endpoint,
}: {
  form: UseFormReturn<EndpointValues>;
  /** Left out for a new one. */
  endpoint?: Endpoint;
}): ReactNode {
  const isNew = !endpoint;
  const { control, register } = form;
  const { errors } = useFormState({ control });
  const [numbers, includeRaw, format, ordering] = useWatch({
    control,
    name: ["phone_number_ids", "include_raw", "format", "ordering"],
  });
  return (
    <div className="grid gap-4 sm:grid-cols-2 *:sm:col-span-2">
      <NumbersField control={control} />
      {hasRaw(format) && (
        <Switch
          label="Include Meta's raw body"
          hint="It can reach 3 MB, and can show other events, so it is off by default with chosen numbers or a filter."
          checked={includeRaw ?? includesRawByDefault(numbers, endpoint?.filter)}
          onCheckedChange={(checked) => form.setValue("include_raw", checked)}
        />
      )}
      <Switch
        label="Keep each conversation in order"
        hint="Its events go one at a time, so one that fails holds up those after it. Other conversations flow."
        checked={ordering === "conversation"}
        onCheckedChange={(checked) => form.setValue("ordering", checked ? "conversation" : "none")}
      />
      <Field
        optional
        label="Custom headers"
        hint={`One a line, stored encrypted.${isNew ? "" : ` Leave ${MASK} to keep a value. A renamed header needs its value again.`}`}
        error={errors.headers?.message}
      >
        <Textarea
          rows={2}
          spellCheck={false}
          placeholder="Authorization: Bearer …"
          className="font-mono text-xs"
          {...register("headers", { validate: checkHeaderLines })}
        />
      </Field>
      <Field
        optional
        label="Requests at once"
        error={errors.max_concurrency?.message}
        className="sm:col-span-1!"
      >
        <Input
          inputMode="numeric"
          placeholder={String(DEFAULT_MAX_CONCURRENCY)}
          {...register("max_concurrency")}
        />
      </Field>
      <Field
        optional
        label="Requests a second"
        error={errors.rate_limit_per_second?.message}
        className="sm:col-span-1!"
      >
        <Input inputMode="numeric" placeholder="No limit" {...register("rate_limit_per_second")} />
      </Field>
      <Field
        optional
        label="Time to answer, in ms"
        hint="From 1000 to 60000."
        error={errors.timeout_ms?.message}
        className="sm:col-span-1!"
      >
        <Input inputMode="numeric" placeholder="3000, then 10000" {...register("timeout_ms")} />
      </Field>
      <Field
        optional
        label="Statuses not to retry"
        hint="4xx answers that end a delivery at once, such as 400, 422."
        error={errors.no_retry_statuses?.message}
        className="sm:col-span-1!"
      >
        <Input autoComplete="off" placeholder="All are retried" {...register("no_retry_statuses")} />
      </Field>
      <Field
        optional
        label="Backlog alert"
        hint="Minutes that a delivery may wait before an alert."
        error={errors.backlog_alert_minutes?.message}
      >
        <Input inputMode="numeric" placeholder="Off" {...register("backlog_alert_minutes")} />
      </Field>
      <Field
        label="Verification"
        hint="Choose No ping for a service that cannot answer one, such as Slack."
        error={errors.verification?.message}
      >
        <Select {...register("verification")}>
          {Object.entries(VERIFICATION_LABELS).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      {isNew && (
        <Field
          optional
          label="Your own signing secret"
          hint="Postern makes one otherwise."
          error={errors.secret?.message}
        >
          <Input type="password" autoComplete="new-password" {...register("secret")} />
        </Field>
      )}
    </div>
  );
}
