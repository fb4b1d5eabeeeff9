"use client";

import { useState, type ReactNode } from "react";
import { useCan } from "@/components/api/me";
import { useApiQuery } from "@/components/api/use-api";
import { isUnfinished, mayChange, STANDING_LOOKS, standingOf } from "@/components/shared/delivery-status";
import { EndpointName } from "@/components/shared/endpoints";
import { Card } from "@/components/ui/card";
import { cn } from "@/components/ui/cn";
import { CopyId } from "@/components/ui/copy";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { Link } from "@/components/ui/link";
import { RowSheet, SheetSection, type RowSelection } from "@/components/ui/row-sheet";
import { QueryState } from "@/components/ui/states";
import { TONE_TEXT } from "@/components/ui/tone";
import type { DeliveryWithAttempts } from "@/lib/delivery/history/schemas";
import { AttemptDetail } from "./attempt-detail";
import { AttemptTimeline } from "./attempt-timeline";
import { DeliveriesTable } from "./deliveries-table";
import { describeOutcome } from "./describe-outcome";
import { MoveActions } from "./move-actions";
import { DeliveryReplayActions } from "./replay-actions";

/** The per-attempt inspector. */
export function DeliverySheet(selection: RowSelection): ReactNode {
  const { selectedId, onSelect } = selection;
  const query = useApiQuery(
    "/v1/webhook-deliveries/{id}",
    { path: { id: selectedId ?? "" } },
    {
      enabled: selectedId !== null,
      refetchInterval: ({ state }) =>
        state.data !== undefined && mayChange(state.data) && (isUnfinished(state.data) ? 1000 : 3000),
    },
  );
  const delivery = query.data;
  const mayReplay = useCan("operate");

  return (
    <RowSheet
      {...selection}
      title={delivery ? `Delivery of ${delivery.event_type}` : "Delivery"}
      description={selectedId && <CopyId value={delivery?.id ?? selectedId} />}
      footer={mayReplay && delivery && <DeliveryReplayActions delivery={delivery} onReplayed={onSelect} />}
    >
      <QueryState query={query}>
        {(found) => <DeliveryDetail key={found.id} delivery={found} onSelect={onSelect} />}
      </QueryState>
    </RowSheet>
  );
}

interface DeliveryDetailProps {
  delivery: DeliveryWithAttempts;
  onSelect: (id: string) => void;
}

function DeliveryDetail({ delivery, onSelect }: DeliveryDetailProps): ReactNode {
  const [chosen, setChosen] = useState<number>();
  const attempt = delivery.attempts.find(({ number }) => number === chosen) ?? delivery.attempts.at(-1);
  const { title, detail } = describeOutcome(delivery);
  const chains = useApiQuery(
    "/v1/webhook-deliveries",
    { query: { event_id: [delivery.event_id] } },
    { refetchInterval: 3000 },
  );
  const others = chains.data?.data.filter(({ id }) => id !== delivery.id) ?? [];
  const madeGood =
    delivery.status === "dead" &&
    delivery.resolution !== "replayed" &&
    others.some((other) => other.endpoint_id === delivery.endpoint_id && other.status === "succeeded");

  return (
    <>
      <div role="status">
        <p
          className={cn(
            "text-lg font-semibold tracking-tight",
            TONE_TEXT[STANDING_LOOKS[standingOf(delivery)].tone],
          )}
        >
          {title}
        </p>
        <p>
          {madeGood
            ? "Nothing is missing: another delivery, below, brought this event to the endpoint."
            : detail}
        </p>
      </div>
      <MoveActions delivery={delivery} onSelect={onSelect} />
      <DescriptionList className="gap-y-1.5">
        <Description term="Endpoint">
          <EndpointName linked id={delivery.endpoint_id} />
        </Description>
        <Description term="Event">
          <Link href={`/events?event=${delivery.event_id}`} className="link font-mono text-xs">
            {delivery.event_id}
          </Link>
          <span className="ml-2 font-mono text-xs text-muted">#{delivery.event_seq}</span>
        </Description>
      </DescriptionList>
      <SheetSection title="Timeline">
        <AttemptTimeline delivery={delivery} selected={attempt?.number} onSelect={setChosen} />
      </SheetSection>
      {attempt && <AttemptDetail delivery={delivery} attempt={attempt} />}
      <SheetSection title="Other deliveries of this event">
        <QueryState query={chains}>
          {() =>
            others.length === 0 ? (
              <p className="text-muted">There are none.</p>
            ) : (
              <Card>
                <DeliveriesTable
                  label="Other deliveries"
                  of="event"
                  deliveries={others}
                  onSelect={onSelect}
                />
              </Card>
            )
          }
        </QueryState>
      </SheetSection>
    </>
  );
}
