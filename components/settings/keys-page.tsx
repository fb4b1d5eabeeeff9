"use client";

import { KeyRound, Lock, Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { useCan, useMe } from "@/components/api/me";
import { useCursorList, useInvalidate } from "@/components/api/use-api";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card, Section } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { DataTable, type Column } from "@/components/ui/data-table";
import { useAddDialog } from "@/components/ui/dialog";
import { Pager } from "@/components/ui/paged-list";
import { EmptyState, QueryState } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import type { ApiKey } from "@/lib/access/keys/schemas";
import { CreateKeyDialog } from "./create-key-dialog";

const COLUMNS: Column<ApiKey>[] = [
  {
    header: "Name",
    grow: true,
    cell: ({ name, revoked_at }) => <span className={revoked_at ? "text-muted" : "font-medium"}>{name}</span>,
  },
  { header: "Key", hideBelow: "sm", cell: ({ hint }) => <code className="text-xs">…{hint}</code> },
  {
    header: "Access",
    cell: ({ scope }) => (
      <Badge tone={scope === "write" ? "accent" : "neutral"} className="capitalize">
        {scope}
      </Badge>
    ),
  },
  {
    header: "Last used",
    hideBelow: "sm",
    cell: ({ last_used_at }) =>
      last_used_at ? <RelativeTime value={last_used_at} /> : <span className="text-muted">Never</span>,
  },
  { header: "Created", hideBelow: "md", cell: ({ created_at }) => <RelativeTime value={created_at} /> },
  {
    header: "By",
    hideBelow: "xl",
    className: "max-w-56 truncate text-muted",
    cell: ({ created_by }) => created_by,
  },
  { header: "Actions", hideHeader: true, align: "right", cell: (key) => <Revoke apiKey={key} /> },
];

export function KeysPage(): ReactNode {
  if (useCan("configure")) return <Keys />;
  return (
    <Card>
      <EmptyState icon={<Lock />} tone="neutral" title="Only owners manage API keys">
        Ask an owner of this workspace for a key.
      </EmptyState>
    </Card>
  );
}

function Keys(): ReactNode {
  const { query, items, paging } = useCursorList("/v1/api-keys");
  const creating = useAddDialog();
  const { parent } = useMe();
  return (
    <Section
      flush
      title="API keys"
      description={
        parent
          ? "A key opens this client and nothing else."
          : "A key opens this workspace, with any clients that it has, and no other."
      }
      actions={
        <Button variant="primary" onClick={() => creating.onOpenChange(true)}>
          <Plus />
          Create key
        </Button>
      }
    >
      <QueryState query={query}>
        {() =>
          items.length > 0 ? (
            <DataTable label="API keys" columns={COLUMNS} rows={items} rowId={({ id }) => id} />
          ) : (
            <EmptyState icon={<KeyRound />} title="No API keys yet">
              Your own programs need one to use the API or the event stream.
            </EmptyState>
          )
        }
      </QueryState>
      <Pager paging={paging} />
      <CreateKeyDialog {...creating} />
    </Section>
  );
}

function Revoke({ apiKey: { id, name, revoked_at } }: { apiKey: ApiKey }): ReactNode {
  const invalidate = useInvalidate();
  const [open, setOpen] = useState(false);
  if (revoked_at) return <Badge dot>Revoked</Badge>;
  return (
    <>
      <Button size="sm" aria-label={`Revoke ${name}`} onClick={() => setOpen(true)}>
        Revoke
      </Button>
      <ConfirmDialog
        danger
        open={open}
        onOpenChange={setOpen}
        title={`Revoke ${name}?`}
        description="Whatever uses this key is refused from now on, and its streams close. This cannot be undone."
        confirmLabel="Revoke key"
        onConfirm={() =>
          api.delete("/v1/api-keys/{id}", { path: { id } }).then(() => invalidate("/v1/api-keys"))
        }
      />
    </>
  );
}
