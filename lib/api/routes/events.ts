import { pageOf } from "@/lib/base/pages";
import { getEventDetail } from "@/lib/delivery/history/get-event-detail";
import { listEvents } from "@/lib/delivery/history/list-events";
import { eventDetailSchema } from "@/lib/delivery/history/schemas";
import { sendSample } from "@/lib/ingest/receiving/send-sample";
import { sampleSchema, sendSampleSchema } from "@/lib/ingest/sources/schemas";
import { listEventTypes } from "@/lib/log/events/list-event-types";
import {
  eventTypeSchema,
  getEventSchema,
  listedEventSchema,
  listEventsSchema,
} from "@/lib/log/events/schemas";
import { defineOperation } from "../operation";

const tag = "Events";

export const eventOperations = [
  defineOperation({
    id: "listEvents",
    method: "GET",
    path: "/v1/events",
    tag,
    summary: "List events",
    description: "Newest first, or oldest first with since. A page ends early at 8 MiB.",
    access: "read",
    query: listEventsSchema,
    response: pageOf(listedEventSchema),
    run: (context, { query }) => listEvents(context, query),
  }),
  defineOperation({
    id: "getEvent",
    method: "GET",
    path: "/v1/events/{id}",
    tag,
    summary: "Get an event and where it went",
    access: "read",
    query: getEventSchema,
    response: eventDetailSchema,
    run: (context, { params, query }) => getEventDetail(context, params.id, query.include_raw),
  }),
  defineOperation({
    id: "listEventTypes",
    method: "GET",
    path: "/v1/event-types",
    tag,
    summary: "List event types",
    access: "read",
    response: pageOf(eventTypeSchema),
    run: async () => listEventTypes(),
  }),
  defineOperation({
    id: "sendSample",
    method: "POST",
    path: "/v1/sources/{id}/samples",
    tag,
    summary: "Send a sample event",
    description: "A made-up body from Meta is stored and delivered like a real one, marked as a test.",
    access: "operate",
    body: sendSampleSchema,
    status: 201,
    response: sampleSchema,
    errors: ["conflict"],
    run: (context, { params, body }) => sendSample(context, params.id, body),
  }),
];
