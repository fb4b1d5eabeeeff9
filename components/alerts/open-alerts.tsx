"use client";

import { CircleAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { useCursorList } from "@/components/api/use-api";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { cn } from "@/components/ui/cn";
import { Pager } from "@/components/ui/paged-list";
import { QueryState } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import { TONE_TEXT } from "@/components/ui/tone";
import type { Alert } from "@/lib/base/alerting/schemas";
import { pathOf, ResolveAlert, toneOf } from "./alert-parts";

export function OpenAlerts(): ReactNode {
  const list = useCursorList(
    "/v1/alerts",
    { query: { status: ["open"], limit: 20 } },
    { refetchInterval: 3000 },
  );
  return (
    <QueryState query={list.query}>
      {({ data }) =>
        data.length === 0 && !list.paging.hasNewer ? (
          <Callout tone="success" title="No alert is open" />
        ) : (
          <Section flush title="Open" description="Each is resolved when its cause is gone.">
            <ul className="divide-y">
              {data.map((alert) => (
                <OpenAlert key={alert.id} alert={alert} />
              ))}
            </ul>
            <Pager paging={list.paging} />
          </Section>
        )
      }
    </QueryState>
  );
}

function OpenAlert({ alert }: { alert: Alert }): ReactNode {
  const tone = toneOf(alert);
  const Icon = tone === "danger" ? CircleAlert : TriangleAlert;
  return (
    <li className="flex gap-3 px-4 py-3">
      <Icon className={cn("mt-0.5 size-4 shrink-0", TONE_TEXT[tone])} />
      <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-6 gap-y-2">
        <div className="min-w-0 flex-1 basis-72 space-y-0.5 wrap-anywhere">
          <p className="font-semibold">{alert.title}</p>
          <p className="text-muted">{alert.summary}</p>
          {alert.remedy && <p>{alert.remedy}</p>}
          <p className="text-xs text-muted">
            Opened <RelativeTime value={alert.created_at} />
            {alert.times_opened > 1 && ` · It comes and goes: ${alert.times_opened} times so far`}
            {alert.facts.map(({ label, value }) => ` · ${label}: ${value}`)}
          </p>
        </div>
        <div className="flex gap-2">
          <ResolveAlert alert={alert} />
          {alert.kind !== "channel_failing" && (
            <ButtonLink href={pathOf(alert)}>{alert.url_label}</ButtonLink>
          )}
        </div>
      </div>
    </li>
  );
}
