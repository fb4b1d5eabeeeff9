"use client";

import { ListChecks } from "lucide-react";
import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useCursorList } from "@/components/api/use-api";
import { Badge } from "@/components/ui/badge";
import { FilterBar, MultiSelectFilter } from "@/components/ui/filter-bar";
import { Link } from "@/components/ui/link";
import { ListCard } from "@/components/ui/paged-list";
import { EmptyState, NoMatchState } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import type { Tone } from "@/components/ui/tone";
import { parseAsList } from "@/components/ui/url-filters";
import { RUN_STATUSES, type ActionResult, type Automation, type Run } from "@/lib/inbox/automations/schemas";
import { ACTION_WORDS } from "./action-words";

const LOOKS: Record<Run["status"], { label: string; tone: Tone }> = {
  pending: { label: "Under way", tone: "accent" },
  completed: { label: "Completed", tone: "success" },
  failed: { label: "Failed", tone: "danger" },
  skipped: { label: "Skipped", tone: "neutral" },
};

const FILTERS = { automation_id: parseAsList, status: parseAsList };

export function RunsList({ automations }: { automations: Automation[] }): ReactNode {
  const [filters, setFilters] = useQueryStates(FILTERS);
  const query = { ...filters, status: filters.status as Run["status"][] };
  const list = useCursorList("/v1/automation-runs", { query }, { refetchInterval: 3000, staleTime: 0 });
  const isFiltered = Object.values(filters).some((values) => values.length > 0);
  const clear = isFiltered ? () => void setFilters(null) : undefined;

  return (
    <section aria-labelledby="runs" className="space-y-3">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <h2 id="runs" className="text-base font-semibold">
          Runs
        </h2>
        <FilterBar onClear={clear}>
          <MultiSelectFilter
            label="Automation"
            options={automations.map(({ id, name }) => ({ value: id, label: name }))}
            value={filters.automation_id}
            onChange={(automation_id) => setFilters({ automation_id })}
          />
          <MultiSelectFilter
            label="Result"
            options={RUN_STATUSES.map((value) => ({ value, label: LOOKS[value].label }))}
            value={filters.status}
            onChange={(status) => setFilters({ status })}
          />
        </FilterBar>
      </div>
      <ListCard
        list={list}
        empty={
          clear ? (
            <NoMatchState noun="runs" onClear={clear} />
          ) : (
            <EmptyState icon={<ListChecks />} tone="neutral" title="No runs yet">
              Each event that an automation takes is listed here, with what was done or why nothing was.
            </EmptyState>
          )
        }
      >
        <ul aria-label="Runs" className="divide-y">
          {list.items.map((run) => (
            <RunRow key={run.id} run={run} />
          ))}
        </ul>
      </ListCard>
    </section>
  );
}

function describeResult({ type, status, explanation, error }: ActionResult): string {
  const { todo, done, notDone } = ACTION_WORDS[type];
  if (status === "completed") return `${done}.`;
  if (status === "pending") return `${todo}: not done yet.`;
  return error?.may_have_happened
    ? `${todo}: ${error.message}`
    : `${notDone}. ${error?.message ?? explanation}`;
}

function RunRow({ run }: { run: Run }): ReactNode {
  const { label, tone } = LOOKS[run.status];
  return (
    <li className="flex flex-wrap items-start gap-x-4 gap-y-1 px-4 py-2.5">
      <div className="w-24">
        <Badge dot tone={tone}>
          {label}
        </Badge>
      </div>
      <div className="min-w-0 flex-1 basis-64 wrap-anywhere">
        <p className="font-medium">{run.automation_name}</p>
        <div className="text-muted">
          {run.explanation ?? run.actions.map((result) => <p key={result.type}>{describeResult(result)}</p>)}
        </div>
      </div>
      <div className="flex flex-wrap items-center gap-x-4">
        {run.conversation_id && (
          <Link href={`/inbox?conversation=${run.conversation_id}`} className="link">
            Conversation
          </Link>
        )}
        <Link href={`/events?event=${run.event_id}`} className="link font-mono text-xs wrap-anywhere">
          {run.event_type}
        </Link>
        <Time value={run.created_at} className="text-muted tabular-nums" />
      </div>
    </li>
  );
}
