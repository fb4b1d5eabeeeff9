import type { ReactNode } from "react";
import { oldestWait } from "@/components/shared/endpoints";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { formatNumber } from "@/components/ui/format";
import { Stat, StatRow } from "@/components/ui/stat";
import { Countdown, RelativeTime } from "@/components/ui/time";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";
import { VerifyStatus } from "./verify-status";

/** Whatever keeps events from the endpoint, then its backlog and circuit in figures. */
export function EndpointHealth({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const { id, status, circuit, backlog, consecutive_failures: failures } = endpoint;
  const waiting = `/deliveries?endpoint_id=${id}&status=pending,failed`;
  return (
    <>
      {status === "disabled" && (
        <Callout title="Paused">
          Nothing is sent, and nothing is lost: deliveries collect, and their time to be retried stands still
          until the endpoint is resumed.
        </Callout>
      )}
      {endpoint.verified_at === null && (
        <Card role="region" aria-label="Verification" className="space-y-2 p-4">
          <VerifyStatus endpoint={endpoint} />
          <p className="text-muted">Nothing is sent to this URL until it answers a ping.</p>
        </Card>
      )}
      {status === "active" && circuit === "open" && (
        <Callout
          tone="danger"
          title={`The circuit is open after ${formatNumber(failures)} failures in a row`}
          action={
            <ButtonLink href={`/deliveries?endpoint_id=${id}&status=failed,dead`}>
              See the failures
            </ButtonLink>
          }
        >
          To spare the receiver, Postern tries only a few deliveries at each probe, and the rest wait without
          using attempts. The first success closes the circuit and releases them all.
          {endpoint.next_probe_at && (
            <>
              {" "}
              The next probe is <Countdown value={endpoint.next_probe_at} done="due" />.
            </>
          )}
        </Callout>
      )}
      <StatRow>
        <Stat label="Backlog" value={formatNumber(backlog.size)} hint="Pending or retrying" href={waiting} />
        <Stat
          label="Oldest waiting"
          value={oldestWait(endpoint)}
          hint={backlog.size === 0 ? "Nothing is waiting" : "Since it was queued"}
        />
        <Stat
          label="Failures in a row"
          value={formatNumber(failures)}
          tone={failures > 0 ? "warning" : undefined}
          hint="Five open the circuit"
        />
        <Stat
          label="Circuit"
          value={circuit === "open" ? "Open" : "Closed"}
          tone={circuit === "open" ? "danger" : undefined}
          hint={
            endpoint.circuit_opened_at ? (
              <>
                Opened <RelativeTime value={endpoint.circuit_opened_at} />
              </>
            ) : (
              "Holds nothing back"
            )
          }
        />
      </StatRow>
    </>
  );
}
