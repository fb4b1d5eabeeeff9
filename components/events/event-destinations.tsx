import Link from "next/link";
import type { ReactNode } from "react";
import { DeliveriesTable } from "@/components/deliveries/deliveries-table";
import { EndpointName } from "@/components/endpoints/endpoint-name";
import { Card } from "@/components/ui/card";
import { SheetSection } from "@/components/ui/row-sheet";
import type { EventDetail } from "@/lib/delivery/history/schemas";

export function EventDestinations({ event }: { event: EventDetail }): ReactNode {
  const { deliveries, skipped_endpoints: skipped } = event;
  return (
    <SheetSection title={deliveries.length > 0 ? "Where it went" : "It went nowhere"}>
      {deliveries.length > 0 && (
        <Card>
          <DeliveriesTable label="Deliveries of this event" of="event" deliveries={deliveries} />
        </Card>
      )}
      {skipped.length > 0 && (
        <ul className="space-y-1">
          {skipped.map(({ endpoint_id, explanation }) => (
            <li key={endpoint_id} className="wrap-anywhere">
              Not sent to <EndpointName linked id={endpoint_id} />.{" "}
              <span className="text-muted">{explanation}</span>
            </li>
          ))}
        </ul>
      )}
      {deliveries.length + skipped.length === 0 && (
        <p className="text-muted">
          This workspace has no{" "}
          <Link href="/endpoints" className="link">
            endpoints
          </Link>
          . Events are stored all the same, and can be replayed to one that is added later.
        </p>
      )}
    </SheetSection>
  );
}
