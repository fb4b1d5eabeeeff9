import { z } from "zod";
import { pageOf } from "@/lib/base/pages";
import { getDelivery, getDeliveryBody } from "@/lib/delivery/history/get-delivery";
import { listDeliveries } from "@/lib/delivery/history/list-deliveries";
import { cancelDelivery, retryDelivery } from "@/lib/delivery/history/move-delivery";
import {
  deliveryBodyQuerySchema,
  deliverySchema,
  deliveryWithAttemptsSchema,
  listDeliveriesSchema,
} from "@/lib/delivery/history/schemas";
import { envelopeSchema } from "@/lib/log/events/schemas";
import { defineOperation } from "../operation";

const tag = "Deliveries";

export const deliveryOperations = [
  defineOperation({
    id: "listDeliveries",
    method: "GET",
    path: "/v1/webhook-deliveries",
    tag,
    summary: "List deliveries",
    access: "read",
    query: listDeliveriesSchema,
    response: pageOf(deliverySchema),
    run: (context, { query }) => listDeliveries(context, query),
  }),
  defineOperation({
    id: "getDelivery",
    method: "GET",
    path: "/v1/webhook-deliveries/{id}",
    tag,
    summary: "Get a delivery with its attempts",
    access: "read",
    response: deliveryWithAttemptsSchema,
    run: (context, { params }) => getDelivery(context, params.id),
  }),
  defineOperation({
    id: "getDeliveryBody",
    method: "GET",
    path: "/v1/webhook-deliveries/{id}/body",
    tag,
    summary: "Get a delivery's body",
    description:
      "Byte for byte as it was sent, so that the recorded signature can be checked against it. What a transform made is text/plain.",
    access: "read",
    query: deliveryBodyQuerySchema,
    mayBeText: true,
    response: z.union([envelopeSchema, z.looseObject({}).describe("A body in the cosend or meta format.")]),
    run: (context, { params, query }) => getDeliveryBody(context, params.id, query.attempt),
  }),
  defineOperation({
    id: "cancelDelivery",
    method: "POST",
    path: "/v1/webhook-deliveries/{id}/cancel",
    tag,
    summary: "Cancel an unfinished delivery",
    description: "The next in its line then starts. The event stays in the log, and can be replayed.",
    access: "operate",
    response: deliveryWithAttemptsSchema,
    errors: ["conflict"],
    run: (context, { params }) => cancelDelivery(context, params.id),
  }),
  defineOperation({
    id: "retryDelivery",
    method: "POST",
    path: "/v1/webhook-deliveries/{id}/retry",
    tag,
    summary: "Bring a delivery's next attempt forward",
    description:
      "It is due at once, and an open circuit is probed at once. The call does not wait for the attempt.",
    access: "operate",
    response: deliveryWithAttemptsSchema,
    errors: ["conflict"],
    run: (context, { params }) => retryDelivery(context, params.id),
  }),
];
