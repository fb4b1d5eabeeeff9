import { z } from "zod";
import { pageOf } from "@/lib/base/pages";
import { getMedia } from "@/lib/inbox/media/get-media";
import { listTemplates } from "@/lib/inbox/sending/list-templates";
import { markRead } from "@/lib/inbox/sending/mark-read";
import {
  getMediaSchema,
  listTemplatesSchema,
  markedReadSchema,
  markReadSchema,
  sendMessageSchema,
  sentMessageSchema,
  templateSchema,
} from "@/lib/inbox/sending/schemas";
import { sendMessage } from "@/lib/inbox/sending/send-message";
import { defineOperation, StreamedReply } from "../operation";

const tag = "Inbox";

export const sendingOperations = [
  defineOperation({
    id: "sendMessage",
    method: "POST",
    path: "/v1/messages",
    tag,
    summary: "Send a message",
    description:
      'Under one Idempotency-Key it is never sent twice. When Meta does not answer, the error has details.outcome "unknown".',
    access: "operate",
    takesSendKey: true,
    body: sendMessageSchema,
    status: 201,
    response: sentMessageSchema,
    errors: ["conflict", "meta_error"],
    run: (context, { body }) => sendMessage(context, body),
  }),
  defineOperation({
    id: "markMessageRead",
    method: "POST",
    path: "/v1/messages/{id}/read",
    tag,
    summary: "Mark a message read",
    description: "The sender sees blue ticks on it, and on their earlier messages.",
    access: "operate",
    takesSendKey: true,
    body: markReadSchema,
    response: markedReadSchema,
    errors: ["conflict", "meta_error"],
    run: (context, { params, body }) => markRead(context, params.id, body),
  }),
  defineOperation({
    id: "listTemplates",
    method: "GET",
    path: "/v1/templates",
    tag,
    summary: "List the approved templates of a number's account",
    access: "read",
    takesSendKey: true,
    query: listTemplatesSchema,
    response: pageOf(templateSchema),
    errors: ["conflict", "meta_error"],
    run: (context, { query }) => listTemplates(context, query.phone_number_id),
  }),
  defineOperation({
    id: "getMedia",
    method: "GET",
    path: "/v1/media/{id}",
    tag,
    summary: "Stream a file from the archive, or else from Meta",
    description:
      "The id is the one in a message's content. Only images, audio and video are served inline. A Range header gets 206 with that part, or 416 if it is past the end.",
    access: "read",
    query: getMediaSchema,
    produces: ["application/octet-stream", "*/*"],
    takesRange: true,
    response: z.unknown(),
    errors: ["conflict", "meta_error"],
    async run(context, { params, query, headers }) {
      const media = await getMedia(context, params.id, query.phone_number_id, headers.get("range"));
      return new StreamedReply(media.body, media.headers, media.status);
    },
  }),
];
