"use client";

import type { ReactNode } from "react";
import { useCan } from "@/components/api/me";
import { useApiQuery } from "@/components/api/use-api";
import { EndpointName } from "@/components/shared/endpoints";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { CopyId } from "@/components/ui/copy";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { RowSheet, SheetSection, type RowSelection } from "@/components/ui/row-sheet";
import { QueryState } from "@/components/ui/states";
import type { Connection } from "@/lib/ingest/connections/schemas";
import { AccountOverride } from "./account-override";
import { ConnectionActions } from "./connection-actions";
import { ModeBadge, numberName } from "./connection-labels";
import { MODE_INFO } from "./modes";
import { RelayResults } from "./relay-results";
import { RoutePicture } from "./route-picture";
import { CheckRoute, RouteVerdict } from "./route-verdict";

export function ConnectionSheet(selection: RowSelection): ReactNode {
  const { selectedId, onSelect } = selection;
  const canOperate = useCan("operate");
  const query = useApiQuery(
    "/v1/connections/{id}",
    { path: { id: selectedId ?? "" } },
    {
      enabled: selectedId !== null,
      staleTime: 0,
      refetchInterval: ({ state }) => (state.data ? 5000 : false),
    },
  );
  const shown = query.data;
  return (
    <RowSheet
      {...selection}
      title={shown ? numberName(shown) : "Connection"}
      description={shown?.verified_name}
      footer={
        shown &&
        canOperate && <ConnectionActions key={shown.id} connection={shown} onDeleted={() => onSelect(null)} />
      }
    >
      <QueryState query={query}>
        {(connection) => (
          <>
            <RouteVerdict key={connection.id} connection={connection} />
            <SheetSection title="Route" actions={<CheckRoute connection={connection} />}>
              <RoutePicture connection={connection} />
            </SheetSection>
            {connection.mode === "direct" && <RelayResults connectionId={connection.id} />}
            <ConnectionFacts connection={connection} />
            {canOperate && connection.route.checked_at !== null && (
              <AccountOverride connection={connection} />
            )}
          </>
        )}
      </QueryState>
    </RowSheet>
  );
}

function ConnectionFacts({ connection }: { connection: Connection }): ReactNode {
  const { mode, endpoint_id, endpoint_status, phone_number_id } = connection;
  return (
    <SheetSection
      title="Details"
      actions={
        <ButtonLink size="sm" href={`/events?phone_number_id=${phone_number_id}`}>
          See its events
        </ButtonLink>
      }
    >
      <DescriptionList>
        <Description term="Mode">
          <ModeBadge mode={mode} /> <span className="ml-1">{MODE_INFO[mode].summary}</span>
        </Description>
        {endpoint_id && (
          <Description term="Endpoint">
            <EndpointName id={endpoint_id} linked />{" "}
            {endpoint_status !== "active" && (
              <Badge dot tone="warning">
                {endpoint_status === "disabled" ? "Paused" : "Not verified"}
              </Badge>
            )}
          </Description>
        )}
        <Description term="Phone number id">
          <CopyId value={phone_number_id} />
        </Description>
        <Description term="Account id">
          <CopyId value={connection.waba_id} />
        </Description>
        <Description term="Source">
          <CopyId value={connection.source_id} />
        </Description>
        <Description term="Id">
          <CopyId value={connection.id} />
        </Description>
      </DescriptionList>
    </SheetSection>
  );
}
