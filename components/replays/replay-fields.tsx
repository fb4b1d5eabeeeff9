"use client";

import type { ReactNode } from "react";
import { endpointName } from "@/components/shared/endpoints";
import { EventTypeFilter } from "@/components/shared/event-types";
import { Checkbox } from "@/components/ui/checkbox";
import { Field, FieldGroup } from "@/components/ui/field";
import { Input, Select } from "@/components/ui/input";
import { TimeField } from "@/components/ui/time-field";
import type { FieldProblem } from "@/lib/base/errors";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";
import { REPLAYABLE_STATUSES } from "@/lib/delivery/replays/schemas";
import { STATUS_LABELS, type ReplayDraft } from "./replay-draft";

interface ReplayFieldsProps {
  draft: ReplayDraft;
  endpoints: Endpoint[];
  problems: FieldProblem[];
  onChange: (change: Partial<ReplayDraft>) => void;
}

export function ReplayFields({ draft, endpoints, problems, onChange }: ReplayFieldsProps): ReactNode {
  const errorAt = (name: string): string | undefined =>
    problems.find(({ path }) => path.split(".")[0] === name)?.message;
  return (
    <>
      <Field label="Endpoint" error={errorAt("endpoint")}>
        <Select value={draft.endpointId} onChange={(event) => onChange({ endpointId: event.target.value })}>
          <option value="" disabled>
            Choose an endpoint
          </option>
          {endpoints.map((endpoint) => (
            <option key={endpoint.id} value={endpoint.id}>
              {endpointName(endpoint)}
            </option>
          ))}
        </Select>
      </Field>
      <FieldGroup
        label="Events whose latest delivery is"
        hint="With none ticked, every event in the range is sent again."
      >
        <div className="flex flex-wrap gap-x-5 gap-y-2">
          {REPLAYABLE_STATUSES.map((status) => (
            <Checkbox
              key={status}
              label={STATUS_LABELS[status]}
              checked={draft.status.includes(status)}
              onCheckedChange={(checked) =>
                onChange({
                  status: checked
                    ? [...draft.status, status]
                    : draft.status.filter((other) => other !== status),
                })
              }
            />
          ))}
        </div>
      </FieldGroup>
      <div className="grid gap-3 sm:grid-cols-2">
        <TimeField
          label="Arrived from"
          initial={draft.from}
          error={errorAt("from")}
          onChange={(from) => onChange({ from })}
        />
        <TimeField
          label="Arrived before"
          initial={draft.to}
          error={errorAt("to")}
          onChange={(to) => onChange({ to })}
        />
      </div>
      <div className="grid grid-cols-2 gap-3 sm:grid-cols-4">
        <Field label="First seq" error={errorAt("from_seq")}>
          <Input
            inputMode="numeric"
            value={draft.fromSeq}
            onChange={(event) => onChange({ fromSeq: event.target.value })}
          />
        </Field>
        <Field label="Last seq" error={errorAt("to_seq")}>
          <Input
            inputMode="numeric"
            value={draft.toSeq}
            onChange={(event) => onChange({ toSeq: event.target.value })}
          />
        </Field>
        <FieldGroup label="Event types" error={errorAt("event_types")} className="col-span-2 items-start">
          <EventTypeFilter value={draft.eventTypes} onChange={(eventTypes) => onChange({ eventTypes })} />
        </FieldGroup>
      </div>
    </>
  );
}
