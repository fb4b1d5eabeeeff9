"use client";

import type { ReactNode } from "react";
import { useCan } from "@/components/api/me";
import { useApiQuery } from "@/components/api/use-api";
import { QueryState } from "@/components/ui/query-state";
import { RowSheet, SheetSection, type RowSelection } from "@/components/ui/row-sheet";
import { AccountOverride } from "./account-override";
import { ConnectionActions } from "./connection-actions";
import { ConnectionFacts } from "./connection-facts";
import { numberName } from "./modes";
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
