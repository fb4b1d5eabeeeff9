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
  {
    header: "To",
    hideBelow: "lg",
    className: "max-w-56 truncate text-muted",
    cell: ({ mail }) => mail?.recipients.join(", "),
  },
  {
    header: "Email",
    cell: ({ mail }) =>
      mail ? (
        <MailBadge mail={mail} />
      ) : (
        <Badge dot tone="warning">
          No address
        </Badge>
      ),
  },
  {
    header: "Raised",
    align: "right",
    hideBelow: "sm",
    className: "text-muted",
    cell: (alert) => <Time value={alert.created_at} />,
  },
];

/** The console may be open at another address than the public one. */
function pathOf({ url }: Alert): string {
  const { pathname, searchParams } = new URL(url);
  searchParams.delete("workspace");
  return searchParams.size > 0 ? `${pathname}?${searchParams}` : pathname;
}

export function AlertsSent(): ReactNode {
  const list = useCursorList("/v1/alerts", { query: { limit: 20 } }, { refetchInterval: 3000 });
  return (
    <Section flush title="Alerts sent" description="Kept for 90 days.">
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
