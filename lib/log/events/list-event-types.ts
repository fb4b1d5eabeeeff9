import { idBoundAt } from "@/lib/base/ids";
import type { Page } from "@/lib/base/pages";
import { EVENT_TYPES } from "@/lib/whatsapp/catalogue";
import { envelopeParts } from "./envelope";
import { exampleEvent, makeExample } from "./example-event";
import type { Envelope, EventType } from "./schemas";

// Fixed, so that the catalogue reads the same every time.
const EXAMPLE_TIME = new Date("2026-12-01T09:30:00Z");
const EXAMPLE_ID = `${idBoundAt("evt", EXAMPLE_TIME)}EXAMP1E000000000`;

function exampleOf(eventType: string): Envelope {
  const example = makeExample(eventType, EXAMPLE_TIME, "example");
  const event = { ...exampleEvent(example, EXAMPLE_ID, EXAMPLE_TIME), seq: 42, isTest: false };
  return JSON.parse(Buffer.concat(envelopeParts(event, example.raw)).toString()) as Envelope;
}

export function listEventTypes(): Page<EventType> {
  return {
    data: EVENT_TYPES.map(({ name, family, group, description, field }) => ({
      name,
      family,
      group,
      description,
      meta_field: field,
      example: exampleOf(name),
    })),
    next_cursor: null,
  };
}
