import { deletedSchema } from "@/lib/base/output";
import { pageOf } from "@/lib/base/pages";
import { urlProblemsIn } from "@/lib/delivery/endpoints/check-url";
import { getChannel, listChannels } from "@/lib/monitoring/channels/read-channels";
import { createChannel, deleteChannel, updateChannel } from "@/lib/monitoring/channels/save-channel";
import {
  channelSchema,
  channelTestSchema,
  createChannelSchema,
  createdChannelSchema,
  listChannelsSchema,
  updateChannelSchema,
} from "@/lib/monitoring/channels/schemas";
import { testChannel } from "@/lib/monitoring/channels/test-channel";
import { defineOperation } from "../operation";

const tag = "Alert channels";

export const alertChannelOperations = [
  defineOperation({
    id: "createAlertChannel",
    method: "POST",
    path: "/v1/alert-channels",
    tag,
    summary: "Add an alert channel",
    description: "It is told when an alert of this workspace, or of one of its clients, opens and resolves.",
    access: "configure",
    body: createChannelSchema,
    moreProblems: urlProblemsIn,
    status: 201,
    response: createdChannelSchema,
    errors: ["conflict", "limit_reached"],
    run: (context, { body }) => createChannel(context, body),
  }),
  defineOperation({
    id: "listAlertChannels",
    method: "GET",
    path: "/v1/alert-channels",
    tag,
    summary: "List alert channels",
    access: "read",
    query: listChannelsSchema,
    response: pageOf(channelSchema),
    run: (context, { query }) => listChannels(context, query),
  }),
  defineOperation({
    id: "getAlertChannel",
    method: "GET",
    path: "/v1/alert-channels/{id}",
    tag,
    summary: "Get an alert channel",
    access: "read",
    response: channelSchema,
    run: (context, { params }) => getChannel(context, params.id),
  }),
  defineOperation({
    id: "updateAlertChannel",
    method: "PATCH",
    path: "/v1/alert-channels/{id}",
    tag,
    summary: "Change an alert channel",
    description: "After a change of URL or key, what waits is tried at once. The same values change nothing.",
    access: "configure",
    body: updateChannelSchema,
    moreProblems: urlProblemsIn,
    response: channelSchema,
    errors: ["conflict"],
    run: (context, { params, body }) => updateChannel(context, params.id, body),
  }),
  defineOperation({
    id: "deleteAlertChannel",
    method: "DELETE",
    path: "/v1/alert-channels/{id}",
    tag,
    summary: "Delete an alert channel",
    description: "Nothing more is sent to it, not even the resolves of alerts that are open.",
    access: "configure",
    response: deletedSchema,
    run: (context, { params }) => deleteChannel(context, params.id),
  }),
  defineOperation({
    id: "testAlertChannel",
    method: "POST",
    path: "/v1/alert-channels/{id}/test",
    tag,
    summary: "Send a test to an alert channel",
    description:
      "Answers with how that went. In PagerDuty it opens an incident, which is resolved a moment later.",
    access: "configure",
    response: channelTestSchema,
    run: (context, { params }) => testChannel(context, params.id),
  }),
];
