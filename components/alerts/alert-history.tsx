"use client";

import { BellOff } from "lucide-react";
import type { ReactNode } from "react";
import { useCursorList } from "@/components/api/use-api";
import { MailBadge } from "@/components/shared/mail-badge";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { DataTable, type Column } from "@/components/ui/data-table";
import { Pager } from "@/components/ui/paged-list";
import { EmptyState, QueryState } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import type { Alert } from "@/lib/base/alerting/schemas";
import { pathOf, toneOf } from "./alert-parts";

function StatusBadge({ alert }: { alert: Alert }): ReactNode {
  if (alert.follows !== null) return <Badge>Update</Badge>;
  if (alert.severity === "info") return <Badge>Notice</Badge>;
  return (
    <Badge dot tone={alert.status === "open" ? toneOf(alert) : "success"}>
      {alert.status === "open" ? "Open" : "Resolved"}
    </Badge>
  );
}

const COLUMNS: Column<Alert>[] = [
  {
    header: "Alert",
    grow: true,
    cell: ({ title, summary }) => (
      <>
        <span className="block font-medium wrap-anywhere whitespace-normal">{title}</span>
        <span className="block truncate text-xs text-muted">{summary}</span>
      </>
    ),
  },
  { header: "Status", cell: (alert) => <StatusBadge alert={alert} /> },
  {
    header: "To",
    hideBelow: "xl",
    className: "max-w-56 truncate text-muted",
    cell: ({ mail }) => mail?.recipients.join(", "),
  },
  {
    header: "Email",
    hideBelow: "sm",
    cell: ({ mail }) => (mail ? <MailBadge mail={mail} /> : <Badge dot>Not emailed</Badge>),
  },
  {
    header: "Raised",
    align: "right",
    hideBelow: "sm",
    className: "text-muted",
    cell: (alert) => <Time value={alert.created_at} />,
  },
];

export function AlertHistory(): ReactNode {
  const list = useCursorList("/v1/alerts", { query: { limit: 20 } }, { refetchInterval: 3000 });
  return (
    <Section flush title="History" description="Kept for 90 days after they are resolved.">
      <QueryState query={list.query}>
        {({ data }) =>
          data.length > 0 ? (
            <DataTable label="Alerts" columns={COLUMNS} rows={data} rowId={({ id }) => id} rowHref={pathOf} />
          ) : (
            <EmptyState icon={<BellOff />} title="No alerts yet">
              Each alert is listed here, with whether its email got out.
            </EmptyState>
          )
        }
      </QueryState>
      <Pager paging={list.paging} />
    </Section>
  );
}
