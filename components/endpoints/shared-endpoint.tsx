"use client";

import { useState, type ReactNode } from "react";
import { useWatch, type UseFormReturn } from "react-hook-form";
import { useMe } from "@/components/api/me";
import { useCursorList } from "@/components/api/use-api";
import { CLIENT_COLUMNS, ClientSearch } from "@/components/shared/clients";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { DataTable, type Column } from "@/components/ui/data-table";
import { inWorkspace } from "@/components/ui/link";
import { Pager } from "@/components/ui/paged-list";
import { QueryState } from "@/components/ui/states";
import { Switch } from "@/components/ui/switch";
import { useSettled } from "@/components/ui/use-settled";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";
import type { ClientHealth } from "@/lib/monitoring/clients/schemas";
import type { EndpointValues } from "./endpoint-values";

// An endpoint with `for_clients` is shared: each client has a copy, with its own backlog and circuit.

interface ShareSwitchProps {
  form: UseFormReturn<EndpointValues>;
  /** Left out for a new one. */
  endpoint?: Endpoint;
}

export function ShareSwitch({ form, endpoint }: ShareSwitchProps): ReactNode {
  const isShared = useWatch({ control: form.control, name: "for_clients" });
  if (useMe().parent || endpoint?.connection_id) return null;
  return (
    <>
      <Switch
        label="Share with all clients"
        hint="It also gets the events of every client, present and future. Only this workspace sees it."
        checked={isShared}
        onCheckedChange={(checked) => form.setValue("for_clients", checked)}
      />
      {endpoint?.for_clients && !isShared && (
        <Callout tone="warning">Saving cancels the clients&apos; unfinished deliveries to it.</Callout>
      )}
    </>
  );
}

const COLUMNS: Column<ClientHealth>[] = CLIENT_COLUMNS.toSpliced(2, 0, {
  header: "Circuit",
  hideBelow: "md",
  cell: ({ shared_endpoints: [copy] }) =>
    copy?.circuit === "open" ? <Badge tone="danger">Open</Badge> : <span className="text-muted">Closed</span>,
});

/** An endpoint has no copies until it is first verified. */
function copyHref({ id, shared_endpoints: [copy] }: ClientHealth): string {
  return inWorkspace(copy ? `/endpoints/${copy.id}` : "/", id);
}

export function EndpointByClient({ endpointId }: { endpointId: string }): ReactNode {
  const [typed, setTyped] = useState("");
  const search = useSettled(typed.trim());
  const { query, items, paging } = useCursorList(
    "/v1/client-health",
    { query: { endpoint_id: endpointId, search, limit: 10 } },
    { refetchInterval: 5000, staleTime: 0 },
  );
  return (
    <Section
      flush
      title="By client"
      description="Worst first, counting only this endpoint. The figures further down are for this workspace's own events."
      actions={<ClientSearch value={typed} onChange={setTyped} />}
    >
      <QueryState query={query}>
        {() =>
          items.length > 0 ? (
            <DataTable
              label="By client"
              columns={COLUMNS}
              rows={items}
              rowId={({ id }) => id}
              rowHref={copyHref}
            />
          ) : (
            <p className="p-6 text-center text-muted">
              {search ? "No client matches." : "There are no clients yet."}
            </p>
          )
        }
      </QueryState>
      <Pager isRanked paging={paging} />
    </Section>
  );
}

/** On a client's copy, which only the parent's people see. `page` is the original's page to lead to. */
export function CopyNotice({ endpoint, page = "" }: { endpoint: Endpoint; page?: string }): ReactNode {
  const { parent } = useMe();
  if (!endpoint.parent_endpoint_id || !parent) return null;
  return (
    <Callout
      title={`${parent.name} shares this endpoint with all its clients`}
      action={
        <ButtonLink href={inWorkspace(`/endpoints/${endpoint.parent_endpoint_id}${page}`, parent.id)}>
          Open the original
        </ButtonLink>
      }
    >
      Change, pause or verify it there. Here you can replay, retry and dismiss this client&apos;s deliveries.
      The client&apos;s own people do not see it.
    </Callout>
  );
}
