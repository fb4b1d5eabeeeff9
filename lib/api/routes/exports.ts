import { z } from "zod";
import { exportContact } from "@/lib/data/exports/export-contact";
import { exportDeliveries } from "@/lib/data/exports/export-deliveries";
import { exportEvents } from "@/lib/data/exports/export-events";
import { exportEventsSchema } from "@/lib/data/exports/schemas";
import { deliveryFiltersSchema } from "@/lib/delivery/history/schemas";
import { download } from "../download";
import { defineOperation } from "../operation";

export const exportOperations = [
  defineOperation({
    id: "exportEvents",
    method: "GET",
    path: "/v1/exports/events",
    tag: "Events",
    summary: "Export events as JSON Lines",
    description: "One envelope on each line, oldest first. It takes the list's filters and has no pages.",
    access: "read",
    query: exportEventsSchema,
    produces: "application/x-ndjson",
    response: z.unknown(),
    run: (context, { query }) => download(context, ["events", "jsonl"], exportEvents(context, query)),
  }),
  defineOperation({
    id: "exportDeliveries",
    method: "GET",
    path: "/v1/exports/deliveries",
    tag: "Deliveries",
    summary: "Export deliveries as CSV",
    description:
      "Newest first, with the list's filters and no pages. An apostrophe goes before text that a spreadsheet could run as a formula.",
    access: "read",
    query: deliveryFiltersSchema,
    produces: "text/csv",
    response: z.unknown(),
    run: (context, { query }) => download(context, ["deliveries", "csv"], exportDeliveries(context, query)),
  }),
  defineOperation({
    id: "exportContact",
    method: "GET",
    path: "/v1/contacts/{id}/export",
    tag: "Inbox",
    summary: "Export all that is held of a person",
    description:
      "One JSON document with contact, conversations, messages, files, automation_runs and events. It has nothing of anybody else, so its events have no raw. It is audited.",
    access: "read",
    produces: "application/json",
    response: z.unknown(),
    errors: ["conflict"],
    run: (context, { params }) => download(context, ["contact", "json"], exportContact(context, params.id)),
  }),
];
