"use client";

import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { useApiMutation, useCursorList } from "@/components/api/use-api";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { DataTable, type Column } from "@/components/ui/data-table";
import { Pager } from "@/components/ui/pager";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/time";
import type { Invitation } from "@/lib/access/invitations/schemas";

const COLUMNS: Column<Invitation>[] = [
  { header: "Email", grow: true, cell: ({ email }) => email },
  { header: "Role", className: "capitalize", cell: ({ role }) => role },
  {
    header: "Invited by",
    hideBelow: "md",
    className: "max-w-56 truncate text-muted",
    cell: ({ invited_by }) => invited_by,
  },
  { header: "Expires", hideBelow: "sm", cell: ({ expires_at }) => <RelativeTime value={expires_at} /> },
  {
    header: "Actions",
    hideHeader: true,
    align: "right",
    cell: (invitation) => <Withdraw invitation={invitation} />,
  },
];

export function OpenInvitations(): ReactNode {
  const { query, items, paging } = useCursorList("/v1/invitations");
  return (
    <Section flush title="Open invitations" description="To send a new link, invite the address again.">
      <QueryState query={query}>
        {() =>
          items.length > 0 ? (
            <DataTable label="Open invitations" columns={COLUMNS} rows={items} rowId={({ id }) => id} />
          ) : (
            <p className="p-4 text-muted">No invitation is waiting for an answer.</p>
          )
        }
      </QueryState>
      <Pager paging={paging} />
    </Section>
  );
}

function Withdraw({ invitation: { id, email } }: { invitation: Invitation }): ReactNode {
  const withdraw = useApiMutation(() => api.delete("/v1/invitations/{id}", { path: { id } }), {
    invalidates: ["/v1/invitations"],
  });
  return (
    <Button
      size="sm"
      aria-label={`Withdraw the invitation of ${email}`}
      loading={withdraw.isPending}
      onClick={() => withdraw.mutate()}
    >
      Withdraw
    </Button>
  );
}
