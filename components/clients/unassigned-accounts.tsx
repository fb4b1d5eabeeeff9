"use client";

import { useState, type ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useCan } from "@/components/api/me";
import { useApiMutation, useApiQuery, useCursorList } from "@/components/api/use-api";
import { ClientSearch, useHasClients } from "@/components/shared/clients";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { DataTable, type Column } from "@/components/ui/data-table";
import { Dialog, DialogCancel, DialogFooter } from "@/components/ui/dialog";
import { formatNumber } from "@/components/ui/format";
import { RadioCards } from "@/components/ui/radio-cards";
import { QueryState } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import { useSettled } from "@/components/ui/use-settled";
import type { UnassignedAccount } from "@/lib/monitoring/clients/schemas";
import { AddClientDialog, CLIENT_PATHS } from "./client-form";

const SHOWN_AT_FIRST = 10;
const CLIENTS_ON_OFFER = 6;

const nameOf = ({ name, numbers, waba_id }: UnassignedAccount): string => name ?? numbers[0] ?? waba_id;

const COLUMNS: Column<UnassignedAccount>[] = [
  {
    header: "Account",
    grow: true,
    cell: (account) => (
      <span className="block py-1">
        <span className="block truncate font-medium">{nameOf(account)}</span>
        <span className="block truncate font-mono text-xs text-muted">{account.waba_id}</span>
      </span>
    ),
  },
  {
    header: "Numbers",
    hideBelow: "md",
    cell: ({ numbers: [first = "None yet", ...others] }) =>
      others.length ? `${first} +${others.length}` : first,
  },
  {
    header: "First seen",
    hideBelow: "sm",
    className: "text-muted",
    cell: ({ first_seen_at }) => <RelativeTime value={first_seen_at} />,
  },
];

export function UnassignedAccounts(): ReactNode {
  const canConfigure = useCan("configure");
  const hasClients = useHasClients();
  const query = useApiQuery("/v1/unassigned-accounts", {}, { refetchInterval: 15_000, staleTime: 0 });
  const accounts = query.data?.data ?? [];
  const [showsAll, setShowsAll] = useState(false);
  const [forNew, setForNew] = useState<UnassignedAccount>();
  const [forExisting, setForExisting] = useState<UnassignedAccount>();
  const actionsColumn: Column<UnassignedAccount> = {
    header: "Actions",
    hideHeader: true,
    align: "right",
    cell: (account) => (
      <span className="flex justify-end gap-2 max-sm:flex-col">
        <Button size="sm" onClick={() => setForNew(account)}>
          New client
        </Button>
        {hasClients && (
          <Button size="sm" onClick={() => setForExisting(account)}>
            Add to a client
          </Button>
        )}
      </span>
    ),
  };

  return (
    <>
      {(accounts.length > 0 || query.error) && (
        <Section
          flush
          title="Accounts with no client"
          description="Their events are stored in this workspace. Leave your own accounts here."
          footer={
            accounts.length > SHOWN_AT_FIRST &&
            !showsAll && (
              <Button size="sm" onClick={() => setShowsAll(true)}>
                Show all {formatNumber(accounts.length)}
              </Button>
            )
          }
        >
          <QueryState query={query}>
            {() => (
              <DataTable
                label="Accounts with no client"
                columns={canConfigure ? [...COLUMNS, actionsColumn] : COLUMNS}
                rows={showsAll ? accounts : accounts.slice(0, SHOWN_AT_FIRST)}
                rowId={({ waba_id }) => waba_id}
              />
            )}
          </QueryState>
        </Section>
      )}
      <AddClientDialog
        open={forNew !== undefined}
        onOpenChange={() => setForNew(undefined)}
        start={forNew && { name: forNew.name ?? "", waba_ids: [forNew.waba_id] }}
      />
      {forExisting && <AssignDialog account={forExisting} onClose={() => setForExisting(undefined)} />}
    </>
  );
}

function AssignDialog({ account, onClose }: { account: UnassignedAccount; onClose: () => void }): ReactNode {
  const [typed, setTyped] = useState("");
  const [chosenId, setChosenId] = useState("");
  const search = useSettled(typed.trim());
  const { query, items, paging } = useCursorList("/v1/client-health", {
    query: { search, limit: CLIENTS_ON_OFFER },
  });
  const assign = useApiMutation(
    async (id: string) => {
      // A PATCH replaces the list, so it must not undo what someone else has just changed.
      const { waba_ids } = await api.get("/v1/clients/{id}", { path: { id } });
      const body = { waba_ids: [...waba_ids, account.waba_id], expected: { waba_ids } };
      return api.patch("/v1/clients/{id}", { path: { id }, body });
    },
    {
      invalidates: CLIENT_PATHS,
      onSuccess: ({ name }) => {
        toast.success(`The account now belongs to ${name}`);
        onClose();
      },
      onError: () => undefined,
    },
  );

  return (
    <Dialog
      open
      onOpenChange={onClose}
      size="sm"
      title={`Add ${nameOf(account)} to a client`}
      description="Its numbers move there, and its new events are stored only there. Earlier events stay here."
    >
      <ClientSearch value={typed} onChange={setTyped} />
      <QueryState query={query}>
        {() => (
          <RadioCards
            label="Client"
            value={chosenId}
            onChange={setChosenId}
            className="wrap-anywhere"
            options={items.map(({ id, name, external_id }) => ({
              value: id,
              label: name,
              hint: external_id,
            }))}
          />
        )}
      </QueryState>
      {query.data && items.length === 0 && <p className="text-muted">No client matches.</p>}
      {paging.hasOlder && <p className="text-muted">Search to find the others.</p>}
      <FormError message={assign.error?.message} />
      <DialogFooter>
        <DialogCancel />
        <Button
          variant="primary"
          disabled={!items.some(({ id }) => id === chosenId)}
          loading={assign.isPending}
          onClick={() => assign.mutate(chosenId)}
        >
          Add account
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
