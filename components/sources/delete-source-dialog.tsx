"use client";

import { useState, type ReactNode } from "react";
import { ApiError } from "@/components/api/api-error";
import { api } from "@/components/api/client";
import { useApiQuery, useInvalidate } from "@/components/api/use-api";
import { numberName } from "@/components/connections/connection-labels";
import { Callout } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import type { Connection } from "@/lib/ingest/connections/schemas";
import type { Source } from "@/lib/ingest/sources/schemas";

export function DeleteSourceDialog({ source, onClose }: { source: Source; onClose: () => void }): ReactNode {
  // Undefined until an override has once failed to clear.
  const [force, setForce] = useState<boolean>();
  const invalidate = useInvalidate();

  async function remove(): Promise<void> {
    try {
      await api.delete("/v1/sources/{id}", { path: { id: source.id }, query: { force } });
    } catch (error) {
      if (error instanceof ApiError && (error.details.connection_id ?? error.details.waba_id))
        setForce(false);
      throw error;
    } finally {
      await invalidate("/v1/sources", "/v1/connections", "/v1/webhooks");
    }
  }

  return (
    <ConfirmDialog
      open
      onOpenChange={onClose}
      danger
      title={`Delete ${source.name}?`}
      description="Its URL answers 404 from then on, so whatever Meta still sends there is lost: change the callback in Meta's app dashboard. Its connections and their forwarding endpoints are deleted, and their overrides cleared. The events already stored stay."
      confirmLabel="Delete source"
      onConfirm={remove}
    >
      {force !== undefined && (
        <>
          <LeftAtMeta source={source} />
          <Checkbox
            label="Delete it anyway, and leave these at Meta"
            checked={force}
            onCheckedChange={setForce}
          />
        </>
      )}
    </ConfirmDialog>
  );
}

function overridesOf(connection: Connection, { ingest_url }: Source): string[] {
  const { mode, destination_url, waba_id, route } = connection;
  const lost = "keeps being sent to this source's URL, and its messages are lost.";
  return [
    mode === "direct" && `${numberName(connection)} keeps being sent to ${destination_url}.`,
    mode !== "direct" && route.phone_number === ingest_url && `${numberName(connection)} ${lost}`,
    route.whatsapp_business_account === ingest_url && `The account ${waba_id} ${lost}`,
  ].filter((override) => override !== false);
}

function LeftAtMeta({ source }: { source: Source }): ReactNode {
  const { data } = useApiQuery("/v1/connections", { query: { source_id: [source.id], limit: 200 } });
  const overrides = new Set(data?.data.flatMap((connection) => overridesOf(connection, source)));
  return (
    <Callout tone="warning" title="These overrides would stay at Meta">
      <ul className="list-disc pl-4">
        {[...overrides].map((override) => (
          <li key={override}>{override}</li>
        ))}
      </ul>
      Only a call to Meta with a working access token can clear them.
    </Callout>
  );
}
