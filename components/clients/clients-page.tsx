"use client";

import { Ellipsis, Link2, Link2Off, Pencil, Plus, Store, Trash2 } from "lucide-react";
import { parseAsString, useQueryState } from "nuqs";
import { useState, type ReactNode } from "react";
import { useCan } from "@/components/api/me";
import { useCursorList } from "@/components/api/use-api";
import { CLIENT_COLUMNS, ClientSearch } from "@/components/shared/clients";
import { Button } from "@/components/ui/button";
import { DataTable, type Column } from "@/components/ui/data-table";
import { useAddDialog } from "@/components/ui/dialog";
import { FilterBar } from "@/components/ui/filter-bar";
import { formatCount, formatNumber } from "@/components/ui/format";
import { inWorkspace } from "@/components/ui/link";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { PageHeader } from "@/components/ui/page-header";
import { ListCard } from "@/components/ui/paged-list";
import { EmptyState, NoMatchState } from "@/components/ui/states";
import { useSettled } from "@/components/ui/use-settled";
import type { ClientHealth, ClientHealthPage } from "@/lib/monitoring/clients/schemas";
import { AddClientDialog, EditClientDialog } from "./client-form";
import { DeleteClientDialog } from "./delete-client-dialog";
import { EndPortalAccessDialog, PortalLinkDialog } from "./portal-dialogs";
import { UnassignedAccounts } from "./unassigned-accounts";

const DIALOGS = {
  edit: EditClientDialog,
  link: PortalLinkDialog,
  revoke: EndPortalAccessDialog,
  delete: DeleteClientDialog,
};

interface Action {
  name: keyof typeof DIALOGS;
  client: ClientHealth;
}

function summaryOf({ total, unhealthy }: ClientHealthPage): string {
  const troubled = `${formatNumber(unhealthy)} in trouble`;
  return `${formatCount(total, "client")}, ${unhealthy === 0 ? "none in trouble" : troubled}`;
}

export function ClientsPage(): ReactNode {
  const canConfigure = useCan("configure");
  const adding = useAddDialog();
  const [typed, setTyped] = useQueryState("search", parseAsString.withDefault(""));
  const search = useSettled(typed.trim());
  const list = useCursorList(
    "/v1/client-health",
    { query: { search } },
    { refetchInterval: 5000, staleTime: 0 },
  );
  // The page holds the dialog, since a client's row moves with its health, and can leave the page.
  const [action, setAction] = useState<Action>();
  const ActionDialog = action && DIALOGS[action.name];
  const hasNone =
    list.answer?.total === 0 && !search && !list.paging.hasNewer && !list.query.isPlaceholderData;
  const actionsColumn: Column<ClientHealth> = {
    header: "Actions",
    hideHeader: true,
    align: "right",
    cell: (client) => <ClientMenu client={client} onChoose={(name) => setAction({ name, client })} />,
  };

  return (
    <>
      <PageHeader
        title="Clients"
        description="The businesses that you serve, worst first."
        actions={
          canConfigure && (
            <Button variant="primary" onClick={() => adding.onOpenChange(true)}>
              <Plus />
              Add client
            </Button>
          )
        }
      />
      {!hasNone && (
        <FilterBar>
          <ClientSearch value={typed} onChange={setTyped} />
          <p className="ml-auto text-muted">{list.answer && summaryOf(list.answer)}</p>
        </FilterBar>
      )}
      <ListCard
        isRanked
        list={list}
        empty={
          hasNone ? (
            <EmptyState icon={<Store />} title="No clients yet">
              If one Meta app serves several businesses, make each of them a client. It gets its own events,
              inbox, endpoints and keys, and sees nothing of the others.
            </EmptyState>
          ) : (
            <NoMatchState noun="clients" onClear={() => setTyped(null)}>
              The search takes part of a name, or a whole id, account id or external id.
            </NoMatchState>
          )
        }
      >
        <DataTable
          label="Clients"
          columns={canConfigure ? [...CLIENT_COLUMNS, actionsColumn] : CLIENT_COLUMNS}
          rows={list.items}
          rowId={({ id }) => id}
          rowHref={({ id }) => inWorkspace("/", id)}
        />
      </ListCard>
      <UnassignedAccounts />
      {canConfigure && <AddClientDialog {...adding} />}
      {ActionDialog && <ActionDialog client={action.client} onClose={() => setAction(undefined)} />}
    </>
  );
}

interface ClientMenuProps {
  client: ClientHealth;
  onChoose: (name: Action["name"]) => void;
}

function ClientMenu({ client, onChoose }: ClientMenuProps): ReactNode {
  return (
    <Menu
      trigger={
        <Button variant="ghost" size="icon-sm" aria-label={`Actions for ${client.name}`}>
          <Ellipsis />
        </Button>
      }
    >
      <MenuItem onSelect={() => onChoose("edit")}>
        <Pencil />
        Edit
      </MenuItem>
      <MenuItem onSelect={() => onChoose("link")}>
        <Link2 />
        Make a portal link
      </MenuItem>
      <MenuItem onSelect={() => onChoose("revoke")}>
        <Link2Off />
        Revoke portal links
      </MenuItem>
      <MenuSeparator />
      <MenuItem danger onSelect={() => onChoose("delete")}>
        <Trash2 />
        Delete client
      </MenuItem>
    </Menu>
  );
}
