"use client";

import { useState, type ReactNode } from "react";
import { useController, type Control } from "react-hook-form";
import { useApiQuery } from "@/components/api/use-api";
import { numberName } from "@/components/connections/connection-labels";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { LoadingState, QueryState } from "@/components/ui/states";
import type { EndpointValues } from "./endpoint-values";
import { checkNumbers, readNumbers, type OwnNumber } from "./read-numbers";

export function useOwnNumbers(): {
  data: OwnNumber[] | undefined;
  error: Error | null;
  refetch: () => unknown;
} {
  const { data, error, refetch } = useApiQuery("/v1/connections", { query: { limit: 200 } });
  const numbers = data?.data.map((connection) => ({
    id: connection.phone_number_id,
    name: numberName(connection),
  }));
  return { data: numbers, error, refetch };
}

export function NumbersField({ control }: { control: Control<EndpointValues> }): ReactNode {
  return (
    <QueryState query={useOwnNumbers()} loading={<LoadingState rows={1} />}>
      {(own) => <Numbers control={control} own={own} />}
    </QueryState>
  );
}

function Numbers({ control, own }: { control: Control<EndpointValues>; own: OwnNumber[] }): ReactNode {
  const {
    field: { value: ids, onChange, ref },
    fieldState: { error },
  } = useController({
    control,
    name: "phone_number_ids",
    rules: { validate: (entries): string | undefined => checkNumbers(entries, own, stored) },
  });
  const [stored] = useState(ids);
  const [text, setText] = useState(ids.join(", "));
  const unknown = ids.filter((id) => !own.some((number) => number.id === id));

  function write(next: string): void {
    setText(next);
    onChange(readNumbers(next, own, stored));
  }

  return (
    <div className="space-y-2">
      <Field
        optional
        label="Phone numbers"
        hint="Numbers or Meta's ids, separated by commas. Only their events are sent, and none that name no number, such as those of templates."
        error={error?.message}
      >
        <Input
          ref={ref}
          autoComplete="off"
          placeholder="All numbers"
          value={text}
          onChange={(event) => write(event.target.value)}
        />
      </Field>
      <p aria-live="polite" className="text-xs wrap-anywhere text-warning empty:hidden">
        {unknown.length > 0 &&
          !error &&
          `Not known in this workspace: ${unknown.join(", ")}. Unless that is the id of a number that has had no event yet, it matches nothing.`}
      </p>
      <div className="grid max-h-40 gap-2 overflow-y-auto empty:hidden sm:grid-cols-2">
        {own.map(({ id, name }) => (
          <Checkbox
            key={id}
            label={name}
            hint={name !== id && id}
            className="m-0.5"
            checked={ids.includes(id)}
            onCheckedChange={(checked) =>
              write((checked ? [...ids, id] : ids.filter((other) => other !== id)).join(", "))
            }
          />
        ))}
      </div>
    </div>
  );
}
