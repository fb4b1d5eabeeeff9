"use client";

import { Check, CircleAlert, Hourglass, Info, TriangleAlert } from "lucide-react";
import { Fragment, useState, type ReactNode } from "react";
import { ResolveAlert } from "@/components/alerts/alert-parts";
import { changedCount } from "@/components/api/api-error";
import { api } from "@/components/api/client";
import { useCan } from "@/components/api/me";
import { useInvalidate } from "@/components/api/use-api";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { cn } from "@/components/ui/cn";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { formatCount, formatNumber } from "@/components/ui/format";
import { RelativeTime, useNow } from "@/components/ui/time";
import { TONE_TEXT, TONE_WASH } from "@/components/ui/tone";
import type { Concern } from "./concern";
import { findConcerns, healthOf, type Situation } from "./concerns";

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
          <p aria-live="polite" className="text-lg leading-6 font-semibold tracking-tight wrap-anywhere">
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
      ) : status.events_stored > 0 ? (
        `${formatCount(status.events_stored, "event")} so far`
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
  const { tone, title, remedy, alert } = concern;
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
          {alert && (
            <p className="mt-0.5 text-xs text-muted">
              Alert opened <RelativeTime value={alert.created_at} />
            </p>
          )}
        </div>
        {concern.subjectId === "leap" && <ConfirmClock />}
        {action && (
          <div className="flex gap-2">
            {alert && <ResolveAlert alert={alert} />}
            {operatorAction && concern.dismissable !== undefined && (
              <DismissDead endpointId={concern.subjectId} dead={concern.dismissable} />
            )}
            <ButtonLink href={action.href} variant={operatorAction ? "primary" : "secondary"}>
              {action.label}
            </ButtonLink>
          </div>
        )}
      </div>
    </li>
  );
}

function DismissDead({ endpointId, dead }: { endpointId: string; dead: number }): ReactNode {
  const [open, setOpen] = useState(false);
  // It stands still while the dialog is open, although more may die.
  const [count, setCount] = useState(dead);
  const invalidate = useInvalidate();

  function ask(): void {
    setCount(dead);
    setOpen(true);
  }

  async function dismiss(): Promise<void> {
    try {
      await api.post("/v1/webhooks/{id}/dismiss-dead", {
        path: { id: endpointId },
        body: { at_most: count },
      });
    } catch (error) {
      setCount(changedCount(error) ?? count);
      throw error;
    }
    await invalidate("/v1/status");
  }

  return (
    <>
      <Button variant="ghost" onClick={ask}>
        Dismiss
      </Button>
      <ConfirmDialog
        open={open}
        onOpenChange={setOpen}
        title={`Dismiss ${formatCount(count, "dead delivery", "dead deliveries")}?`}
        description="The receiver will not get these events, and the overview stops asking. You can still replay them from Deliveries until they expire."
        confirmLabel={`Dismiss ${formatNumber(count)}`}
        onConfirm={dismiss}
      />
    </>
  );
}

function ConfirmClock(): ReactNode {
  const [open, setOpen] = useState(false);
  const invalidate = useInvalidate();
  if (!useCan("configure")) return null;
  return (
    <>
      <Button onClick={() => setOpen(true)}>The clock is right</Button>
      <ConfirmDialog
        open={open}
        onOpenChange={setOpen}
        title="Let the purge go on?"
        description="Events that are past the retention window by the server's clock are erased, for good. Postern first compares that clock with this device's."
        confirmLabel="Go on"
        danger
        onConfirm={() =>
          api
            .post("/v1/settings/confirm-clock", { body: { now: new Date().toISOString() } })
            .then(() => invalidate("/v1/status"))
        }
      />
    </>
  );
}
