import { invalidField } from "@/lib/base/errors";
import { storedIdentifiers, type StoredEvent } from "@/lib/log/store/stored-event";
import type { Fact } from "@/lib/whatsapp/fact";
import { sampleBody } from "@/lib/whatsapp/sample-body";
import { splitBody } from "@/lib/whatsapp/split-body";
import { checkEventTypePattern } from "@/lib/whatsapp/subscriptions";
import { raisedExample } from "./raised-examples";

export interface Example {
  fact: Fact;
  raw: Buffer | null;
}

/** A made-up POST from Meta, split as a real one would be, or a made-up event of Postern's own. */
export function makeExample(eventType: string, now: Date, unique?: string): Example {
  const raised = raisedExample(eventType, now);
  if (raised) return { fact: raised, raw: null };
  const body = sampleBody(eventType, now, unique);
  const split = body && splitBody(body, now);
  const fact = split?.facts[0];
  if (!split || !fact) {
    throw invalidField(
      "event_type",
      checkEventTypePattern(eventType) ?? "Use one exact type from GET /v1/event-types.",
    );
  }
  return { fact, raw: split.parsed ? body : null };
}

/** The example as an event outside the log. Its `seq` is 0, which no real event has. */
export function exampleEvent({ fact }: Example, id: string, createdAt: Date): StoredEvent {
  return {
    ...storedIdentifiers(fact, id),
    id,
    type: fact.type,
    createdAt,
    seq: 0,
    isTest: true,
    receivedAt: createdAt,
    sourceId: null,
    onlyEndpointId: null,
    bodySeq: null,
    data: fact.data,
  };
}
