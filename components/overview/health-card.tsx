"use client";

import { Check, CircleAlert, Hourglass, Info, TriangleAlert } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { useCan } from "@/components/api/me";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { cn } from "@/components/ui/cn";
import { formatCount } from "@/components/ui/format";
import { RelativeTime } from "@/components/ui/time";
import { TONE_TEXT, TONE_WASH } from "@/components/ui/tone";
import { useNow } from "@/components/ui/use-now";
import { type Concern, findConcerns, type Situation } from "./concerns";
import { DismissDead } from "./dismiss-dead";
import { healthOf } from "./health-sentence";

const ICONS = {
  success: Check,
  accent: Hourglass,
  neutral: Info,
  warning: TriangleAlert,
  danger: CircleAlert,
};

/** One sentence on health, then whatever needs attention, each with its remedy. */
export function HealthCard({ situation }: { situation: Situation }): ReactNode {
  const concerns = findConcerns(situation, useNow());
  const { tone, sentence } = healthOf(situation, concerns);
  const Icon = ICONS[tone];
  return (
    <Card role="region" aria-label="Health">
      <div className="flex items-center gap-4 p-4">
        <div
          className={cn(
            "grid size-10 shrink-0 place-items-center rounded-lg border border-current/25",
            TONE_WASH[tone],
            TONE_TEXT[tone],
          )}
        >
          <Icon className="size-5" />
        </div>
        <div className="min-w-0">
          <p aria-live="polite" className="text-lg leading-6 font-semibold tracking-tight">
            {sentence}
          </p>
          <Pulse situation={situation} />
        </div>
      </div>
      {concerns.length > 0 && (
        <ul aria-label="Needs attention" className="divide-y border-t">
          {concerns.map((concern) => (
            <ConcernRow key={`${concern.kind} ${concern.subjectId}`} concern={concern} />
          ))}
        </ul>
      )}
    </Card>
  );
}

function Pulse({ situation: { status, sources, endpoints } }: { situation: Situation }): ReactNode {
  const lastEventAt = sources
    .flatMap((source) => source.last_event_at ?? [])
    .sort()
    .at(-1);
  const active = endpoints.filter((endpoint) => endpoint.status === "active").length;
  return (
    <p className="mt-0.5 text-muted">
      {lastEventAt ? (
        <>
          Last event <RelativeTime value={lastEventAt} />
        </>
      ) : (
        "No event from Meta yet"
      )}
      {[formatCount(active, "active endpoint"), formatCount(status.workers.alive, "worker")].map((fact) => (
        <Fragment key={fact}>
          {" · "}
          <span className="whitespace-nowrap">{fact}</span>
        </Fragment>
      ))}
    </p>
  );
}

function ConcernRow({ concern }: { concern: Concern }): ReactNode {
  const { tone, title, remedy } = concern;
  const operatorAction = useCan("operate") ? concern.operatorAction : undefined;
  const action = operatorAction ?? concern.action;
  const Icon = ICONS[tone];
  return (
    <li className="flex gap-3 px-4 py-3 sm:gap-4">
      <Icon className={cn("mt-0.5 size-4 shrink-0 sm:mx-3", TONE_TEXT[tone])} />
      <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-6 gap-y-2">
        <div className="min-w-0 flex-1 basis-72 wrap-anywhere">
          <p className="font-semibold">{title}</p>
          <p className="text-muted">{remedy}</p>
        </div>
        <div className="flex gap-2">
          {operatorAction && concern.kind === "dead" && <DismissDead endpointId={concern.subjectId} />}
          <ButtonLink href={action.href} variant={operatorAction ? "primary" : "secondary"}>
            {action.label}
          </ButtonLink>
        </div>
      </div>
    </li>
  );
}
