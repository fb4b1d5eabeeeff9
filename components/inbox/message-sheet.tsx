"use client";

import type { ReactNode } from "react";
import { withQuery } from "@/components/api/urls";
import { useApiQuery } from "@/components/api/use-api";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { CopyId } from "@/components/ui/copy";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { Link } from "@/components/ui/link";
import { Sheet } from "@/components/ui/sheet";
import { QueryState } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import type { Message, MessageError } from "@/lib/log/messages/schemas";
import { MessageStatus } from "./message-bubble";
import { addressOf, summaryOf } from "./names";

/** The most that a list's filter takes. */
const MAX_LINKED_EVENTS = 100;

const ORIGINS = {
  contact: "The contact",
  api: "Your business, through Postern",
  business_app: "Your business, in the WhatsApp Business app",
  elsewhere: "Another program. Meta reports such a message's statuses, but not its content.",
};

interface Step {
  timestamp: string;
  what: ReactNode;
  errors?: MessageError[];
}

function stepsOf(message: Message): Step[] {
  const { origin, timestamp, statuses, earlier_versions: versions, edited_at, revoked_at } = message;
  const steps: Step[] = [];
  if (timestamp && (origin === "contact" || origin === "api"))
    steps.push({
      timestamp,
      what: <MessageStatus status={origin === "api" ? "accepted" : "received"} />,
      errors: origin === "contact" ? message.errors : [],
    });
  if (timestamp && origin === "business_app") steps.push({ timestamp, what: "Written on the phone" });
  for (const { status, participant, ...step } of statuses)
    steps.push({
      ...step,
      what: (
        <>
          <MessageStatus status={status} /> {participant && `by ${participant}`}
        </>
      ),
    });
  versions.forEach(({ text }, index) => {
    const timestamp = versions[index + 1]?.timestamp ?? edited_at;
    if (timestamp)
      steps.push({
        timestamp,
        what: (
          <>
            Edited. It had read: <q dir="auto">{text}</q>
          </>
        ),
      });
  });
  for (const reaction of message.reactions) {
    const who = reaction.direction === "outbound" ? "You" : addressOf(reaction);
    steps.push({ timestamp: reaction.timestamp, what: `${who} reacted with ${reaction.emoji}` });
  }
  if (revoked_at) steps.push({ timestamp: revoked_at, what: "Deleted by its sender" });
  return steps.sort((a, b) => Date.parse(a.timestamp) - Date.parse(b.timestamp));
}

function Timeline({ message }: { message: Message }): ReactNode {
  return (
    <ol className="divide-y">
      {stepsOf(message).map(({ timestamp, what, errors }, index) => (
        <li key={index} className="space-y-2 px-4 py-2.5">
          <div className="flex items-baseline justify-between gap-4">
            <span className="min-w-0 wrap-anywhere">{what}</span>
            <Time value={timestamp} className="text-muted tabular-nums" />
          </div>
          {errors?.map((error, place) => (
            <Callout
              key={place}
              tone="danger"
              title={error.explanation ?? error.title ?? "Meta gave no reason"}
            >
              {error.fix && <p>{error.fix}</p>}
              <p className="text-xs text-muted">
                Meta&apos;s code {error.code}: {error.details ?? error.title}
              </p>
            </Callout>
          ))}
        </li>
      ))}
    </ol>
  );
}

function Details({ message }: { message: Message }): ReactNode {
  const { id, wamid, origin, sender, event_ids } = message;
  const deliveries = withQuery("/deliveries", { event_id: event_ids.slice(-MAX_LINKED_EVENTS).join() });
  return (
    <>
      <DescriptionList>
        {message.type !== null && (
          <Description term="Content">
            <bdi className="line-clamp-3">{summaryOf(message)}</bdi>
          </Description>
        )}
        {origin && (
          <Description term="Sent by">
            {sender ? (
              <>
                <bdi>{sender.name}</bdi> {addressOf(sender)}
              </>
            ) : message.automation ? (
              <Link href={`/automations?automation_id=${message.automation.id}`} className="link">
                The automation “{message.automation.name}”
              </Link>
            ) : (
              ORIGINS[origin]
            )}
          </Description>
        )}
        <Description term="Id">
          <CopyId value={id} />
        </Description>
        {wamid && (
          <Description term="wamid">
            <CopyId value={wamid} />
          </Description>
        )}
      </DescriptionList>
      <Section title="Timeline" description="By Meta's clock" flush>
        <Timeline message={message} />
      </Section>
      <Section
        title="Events"
        description="In the order they came"
        flush
        actions={
          <ButtonLink size="sm" href={deliveries}>
            See their deliveries
          </ButtonLink>
        }
      >
        <ul className="divide-y">
          {event_ids.map((eventId) => (
            <li key={eventId} className="px-4 py-2.5">
              <Link href={withQuery("/events", { event: eventId })} className="link font-mono text-xs">
                {eventId}
              </Link>
            </li>
          ))}
        </ul>
      </Section>
    </>
  );
}

export function MessageSheet({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const query = useApiQuery("/v1/messages/{id}", { path: { id } }, { refetchInterval: 3000 });
  return (
    <Sheet open onOpenChange={onClose} title="Message">
      <QueryState query={query}>{(message) => <Details message={message} />}</QueryState>
    </Sheet>
  );
}
