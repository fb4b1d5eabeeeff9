import type { ReactNode } from "react";
import { conditionOf, diagnosisOf, useEndpointHealth } from "@/components/shared/endpoint-condition";
import { oldestWait } from "@/components/shared/endpoints";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { formatCount, formatNumber } from "@/components/ui/format";
import { Stat, StatRow } from "@/components/ui/stat";
import { Countdown, RelativeTime } from "@/components/ui/time";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";
import type { EndpointHealth as Health } from "@/lib/monitoring/alerts/schemas";
import { VerifyButton, VerifyStatus } from "./verify-status";

function pauseWords({ verified_at }: Endpoint, health: Health | undefined): string {
  if (verified_at !== null || health?.is_collecting)
    return "Nothing is sent, and nothing is lost: deliveries collect, and their time to be retried stands still until the endpoint is resumed.";
  return "Nothing is sent to it.";
}

function Failures({ endpoint, health }: { endpoint: Endpoint; health: Health | undefined }): ReactNode {
  const { id, circuit, next_probe_at, consecutive_failures: failures, last_verification: ping } = endpoint;
  const isOpen = circuit === "open";
  const inARow = `${formatCount(failures, "failure")} in a row`;
  return (
    <Callout
      tone={isOpen ? "danger" : "warning"}
      title={isOpen ? `The circuit is open after ${inARow}` : "Its last attempt failed"}
      action={
        <>
          <ButtonLink href={`/deliveries?endpoint_id=${id}&status=failed,dead`}>See the failures</ButtonLink>
          <VerifyButton endpoint={endpoint} />
        </>
      }
    >
      <p>{diagnosisOf(health)}</p>
      {ping && !ping.succeeded && <p className="mt-1">Its last ping failed too. {ping.explanation}</p>}
      {isOpen && (
        <p className="mt-1">
          To spare the receiver, Postern tries only a few deliveries at each probe, and the rest wait without
          using attempts. The first success closes the circuit and releases them all.
          {next_probe_at && endpoint.backlog.size > 0 && (
            <>
              {" "}
              The next probe is <Countdown value={next_probe_at} done="due" />.
            </>
          )}
        </p>
      )}
    </Callout>
  );
}

/** Whatever keeps events from the endpoint, then `children`, then its backlog and circuit in figures. */
export function EndpointHealth({
  endpoint,
  children,
}: {
  endpoint: Endpoint;
  children?: ReactNode;
}): ReactNode {
  const { id, circuit, backlog, consecutive_failures: failures } = endpoint;
  const health = useEndpointHealth(id);
  const condition = conditionOf(endpoint, health);
  const isFailing = condition === "failing" || condition === "circuit";
  const waiting = `/deliveries?endpoint_id=${id}&status=pending,failed`;
  return (
    <>
      {condition === "paused" && <Callout title="Paused">{pauseWords(endpoint, health)}</Callout>}
      {endpoint.verified_at === null && (
        <Card role="region" aria-label="Verification" className="space-y-2 p-4">
          <VerifyStatus endpoint={endpoint} />
          <p className="text-muted">
            Nothing is sent to this URL until it answers a ping.
            {health?.is_collecting === false &&
              " It has never done so, so no deliveries collect for it. Events that arrive meanwhile are stored, and can be replayed to it afterwards."}
          </p>
        </Card>
      )}
      {isFailing && <Failures endpoint={endpoint} health={health} />}
      {condition === "mended" && (
        <Callout tone="accent" title="The receiver answers again">
          It has passed a ping since its last failure. The first delivery that succeeds closes the circuit.
        </Callout>
      )}
      {children}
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
          tone={isFailing ? "warning" : undefined}
          hint="Five open the circuit"
        />
        <Stat
          label="Circuit"
          value={circuit === "open" ? "Open" : "Closed"}
          tone={condition === "circuit" ? "danger" : undefined}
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
