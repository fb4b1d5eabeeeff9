import type { ReactNode } from "react";
import { EndpointName } from "@/components/endpoints/endpoint-name";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { CopyId } from "@/components/ui/copy";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { SheetSection } from "@/components/ui/row-sheet";
import type { Connection } from "@/lib/ingest/connections/schemas";
import { ModeBadge } from "./connection-badges";
import { MODE_INFO } from "./modes";

export function ConnectionFacts({ connection }: { connection: Connection }): ReactNode {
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
