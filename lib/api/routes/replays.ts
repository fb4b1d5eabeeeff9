import { pageOf } from "@/lib/base/pages";
import { deliveryWithAttemptsSchema } from "@/lib/delivery/history/schemas";
import { cancelReplay } from "@/lib/delivery/replays/cancel-replay";
import { getReplay, listReplays } from "@/lib/delivery/replays/read-replays";
import { replayDelivery } from "@/lib/delivery/replays/replay-delivery";
import { countReplay, replayEvents } from "@/lib/delivery/replays/replay-events";
import {
  listReplaysSchema,
  queuedReplaySchema,
  replayCountsSchema,
  replayEventsSchema,
  replaySchema,
} from "@/lib/delivery/replays/schemas";
import { defineOperation, Reply } from "../operation";

const tag = "Replays";

export const replayOperations = [
  defineOperation({
    id: "replayDelivery",
    method: "POST",
    path: "/v1/webhook-deliveries/{id}/replay",
    tag,
    summary: "Replay one delivery now",
    description:
      "Makes one attempt, waits for it, and answers with the new delivery. If the attempt fails, that delivery is retried like any other.",
    access: "operate",
    response: deliveryWithAttemptsSchema,
    errors: ["conflict"],
    run: (context, { params }) => replayDelivery(context, params.id),
  }),
  defineOperation({
    id: "replayEvents",
    method: "POST",
    path: "/v1/webhooks/{id}/replay",
    tag,
    summary: "Replay events to an endpoint",
    description:
      "Queues at most 10,000 of the events that the endpoint subscribes to, oldest first, or with all the whole range. A dry run answers 200 with the counts alone.",
    access: "operate",
    body: replayEventsSchema,
    status: 202,
    response: queuedReplaySchema,
    otherResponses: { 200: replayCountsSchema },
    errors: ["conflict"],
    run: async (context, { params, body: { dry_run, ...input } }) =>
      dry_run
        ? new Reply(200, await countReplay(context, params.id, input))
        : replayEvents(context, params.id, input),
  }),
  defineOperation({
    id: "listReplays",
    method: "GET",
    path: "/v1/replays",
    tag,
    summary: "List replays",
    access: "read",
    query: listReplaysSchema,
    response: pageOf(replaySchema),
    run: (context, { query }) => listReplays(context, query),
  }),
  defineOperation({
    id: "getReplay",
    method: "GET",
    path: "/v1/replays/{id}",
    tag,
    summary: "Get a replay and its progress",
    access: "read",
    response: replaySchema,
    run: (context, { params }) => getReplay(context, params.id),
  }),
  defineOperation({
    id: "cancelReplay",
    method: "POST",
    path: "/v1/replays/{id}/cancel",
    tag,
    summary: "Cancel a replay",
    description: "Cancels its unfinished deliveries. Older deliveries of the same events go on.",
    access: "operate",
    response: replaySchema,
    run: (context, { params }) => cancelReplay(context, params.id),
  }),
];
