"use client";

import { Ellipsis, Power, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { useCan } from "@/components/api/me";
import { useApiMutation, useInvalidate } from "@/components/api/use-api";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { DataTable, type Column } from "@/components/ui/data-table";
import { Menu, MenuItem } from "@/components/ui/menu";
import type { Automation } from "@/lib/inbox/automations/schemas";
import { ACTION_WORDS } from "./action-words";
import { keywordsOf } from "./automation-values";
import { describeTypes } from "./rule-fields";

function describeRule({ event_types, filter, hours, actions }: Automation): string {
  const keywords = keywordsOf(filter);
  const occasion = [
    describeTypes(event_types),
    keywords ? `that say ${keywords}` : filter && "that pass a filter",
    hours && `while you are ${hours.when}`,
  ];
  const done = actions.map(({ type }) => ACTION_WORDS[type].todo.toLowerCase());
  return `${occasion.filter(Boolean).join(" ")}: ${done.join(", ")}`;
}

const COLUMNS: Column<Automation>[] = [
  {
    header: "Automation",
    grow: true,
    cell: (automation) => (
      <span className="block py-1">
        <span className="block truncate font-medium">{automation.name}</span>
        <span className="block truncate text-xs text-muted">{describeRule(automation)}</span>
      </span>
    ),
  },
  {
    header: "Status",
    cell: ({ enabled }) => (
      <Badge dot tone={enabled ? "success" : "neutral"}>
        {enabled ? "On" : "Off"}
      </Badge>
    ),
  },
  {
    header: "Actions",
    hideHeader: true,
    align: "right",
    cell: (automation) => <AutomationActions automation={automation} />,
  },
];

interface AutomationsTableProps {
  automations: Automation[];
  onOpen: (automation: Automation) => void;
}

export function AutomationsTable({ automations, onOpen }: AutomationsTableProps): ReactNode {
  return (
    <DataTable
      label="Automations"
      columns={COLUMNS}
      rows={automations}
      rowId={({ id }) => id}
      onRowSelect={onOpen}
    />
  );
}

function AutomationActions({ automation: { id, name, enabled } }: { automation: Automation }): ReactNode {
  const invalidate = useInvalidate();
  const [isDeleting, setDeleting] = useState(false);
  const toggle = useApiMutation(
    () => api.patch("/v1/automations/{id}", { path: { id }, body: { enabled: !enabled } }),
    { invalidates: ["/v1/automations"] },
  );
  if (!useCan("operate")) return null;
  return (
    <>
      <Menu
        trigger={
          <Button variant="ghost" size="icon-sm" aria-label={`More actions for ${name}`}>
            <Ellipsis />
          </Button>
        }
      >
        <MenuItem onSelect={() => toggle.mutate()}>
          <Power />
          Switch {enabled ? "off" : "on"}
        </MenuItem>
        <MenuItem danger onSelect={() => setDeleting(true)}>
          <Trash2 />
          Delete
        </MenuItem>
      </Menu>
      <ConfirmDialog
        open={isDeleting}
        onOpenChange={setDeleting}
        title={`Delete “${name}”?`}
        description="It stops at once, and its runs stay in the list. To keep it for later, switch it off instead."
        confirmLabel="Delete automation"
        danger
        onConfirm={() =>
          api.delete("/v1/automations/{id}", { path: { id } }).finally(() => invalidate("/v1/automations"))
        }
      />
    </>
  );
}
