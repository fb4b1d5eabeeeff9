"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { useWatch, type Control } from "react-hook-form";
import { ApiError } from "@/components/api/api-error";
import { api } from "@/components/api/client";
import { useApiQuery } from "@/components/api/use-api";
import { useSettled } from "@/components/endpoints/editor/use-trials";
import { summarizeEvent } from "@/components/events/summarize-event";
import { Callout } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { Select } from "@/components/ui/input";
import { QueryState, Skeleton } from "@/components/ui/states";
import type { AutomationPreview } from "@/lib/inbox/automations/schemas";
import type { Envelope } from "@/lib/log/events/schemas";
import { textAt } from "@/lib/log/messages/loose";
import { ACTION_WORDS } from "./action-words";
import { settingsOf, type AutomationValues } from "./automation-values";

const MAX_SUMMARY_LENGTH = 60;

interface RulePreviewProps {
  control: Control<AutomationValues>;
  /** Of a saved automation, whose cooldowns then count. */
  automationId?: string;
}

async function loadPreview(
  values: AutomationValues,
  event_id: string,
  id: string | undefined,
  signal: AbortSignal,
): Promise<AutomationPreview> {
  const { event_types, filter, hours, cooldown_minutes, actions } = settingsOf(values);
  const body = { event_id, event_types, filter, hours, cooldown_minutes, actions };
  const options = { signal, onlyReads: true };
  return id
    ? api.post("/v1/automations/{id}/preview", { path: { id }, body }, options)
    : api.post("/v1/automations/preview", { body }, options);
}

function isReal({ erased, test }: Envelope): boolean {
  return !erased && !test;
}

/** Without the paths of the fields, which mean nothing in the form. */
function inWords(error: Error): string {
  const problems = error instanceof ApiError ? error.fields : [];
  return problems.map(({ message }) => message).join(" ") || error.message;
}

/** What the form, as it stands, would have done with one of the workspace's latest events. */
export function RulePreview({ control, automationId }: RulePreviewProps): ReactNode {
  const typed = useSettled(JSON.stringify(useWatch({ control })));
  const values = JSON.parse(typed) as AutomationValues;
  const type = values.event_types.includes("*") ? undefined : values.event_types;
  // The list holds still, so that the event does while one types.
  const recent = useApiQuery(
    "/v1/events",
    { query: { type, include_raw: false, limit: 50 } },
    {
      staleTime: Infinity,
      gcTime: 0,
      refetchInterval: ({ state }) => !state.data?.data.some(isReal) && 3000,
    },
  );
  const events = recent.data?.data.filter(isReal) ?? [];
  const [chosen, choose] = useState("");
  const eventId = (events.find(({ id }) => id === chosen) ?? events[0])?.id ?? "";

  const preview = useQuery({
    queryKey: ["automation preview", automationId, eventId, typed],
    queryFn: ({ signal }) => loadPreview(values, eventId, automationId, signal),
    enabled: eventId !== "",
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  return (
    <Section title="Preview" description="What it would have done when a real event came. Nothing is sent.">
      <QueryState query={recent} loading={<Skeleton />}>
        {() =>
          events.length === 0 ? (
            <p className="text-muted">There is no such event yet. Write to one of your numbers.</p>
          ) : (
            <div className="space-y-2">
              <Select
                aria-label="Event to try"
                value={eventId}
                onChange={({ target }) => choose(target.value)}
              >
                {events.map((event) => (
                  <option key={event.id} value={event.id}>
                    #{event.seq} {event.type}{" "}
                    {[...summarizeEvent(event)].slice(0, MAX_SUMMARY_LENGTH).join("")}
                  </option>
                ))}
              </Select>
              <div role="status">
                {preview.error ? (
                  <Callout title="It cannot be tried yet">{inWords(preview.error)}</Callout>
                ) : preview.data ? (
                  <Verdict preview={preview.data} />
                ) : (
                  <Skeleton className="h-16" />
                )}
              </div>
            </div>
          )
        }
      </QueryState>
    </Section>
  );
}

function Verdict({ preview }: { preview: AutomationPreview }): ReactNode {
  if (!preview.would_run) return <Callout title="It would do nothing">{preview.explanation}</Callout>;
  return (
    <Callout tone="success" title="It would run">
      <ul>
        {preview.actions.map(({ type, would_run, explanation, request }) => {
          const words = textAt(request, "text", "body");
          return (
            <li key={type} className="line-clamp-3">
              {would_run ? ACTION_WORDS[type].todo : `${ACTION_WORDS[type].notDone}. ${explanation}`}
              {words && (
                <>
                  : “<bdi>{words}</bdi>”
                </>
              )}
            </li>
          );
        })}
      </ul>
    </Callout>
  );
}
