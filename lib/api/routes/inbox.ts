import { pageOf } from "@/lib/base/pages";
import { eraseContact } from "@/lib/data/erasure/erase-contact";
import { getContact, listContacts } from "@/lib/inbox/contacts/read-contacts";
import { listConversations } from "@/lib/inbox/conversations/list-conversations";
import { getConversation, updateConversation } from "@/lib/inbox/conversations/one-conversation";
import { getMessage, listMessages } from "@/lib/inbox/conversations/read-messages";
import { inboxOf } from "@/lib/inbox/lock-inbox";
import { applyLeftOut, getInboxStatus, rebuildInbox } from "@/lib/inbox/projection/inbox-status";
import {
  contactSchema,
  conversationSchema,
  erasureSchema,
  inboxStatusSchema,
  listContactsSchema,
  listConversationsSchema,
  listMessagesSchema,
  messagePageSchema,
  updateConversationSchema,
} from "@/lib/inbox/schemas";
import { listLeftOut } from "@/lib/log/follow/left-out";
import { leftOutEventSchema, listLeftOutSchema } from "@/lib/log/follow/schemas";
import { messageSchema } from "@/lib/log/messages/schemas";
import { defineOperation } from "../operation";

const tag = "Inbox";

export const inboxOperations = [
  defineOperation({
    id: "listContacts",
    method: "GET",
    path: "/v1/contacts",
    tag,
    summary: "List contacts",
    access: "read",
    query: listContactsSchema,
    response: pageOf(contactSchema),
    run: (context, { query }) => listContacts(context, query),
  }),
  defineOperation({
    id: "getContact",
    method: "GET",
    path: "/v1/contacts/{id}",
    tag,
    summary: "Get a contact",
    access: "read",
    response: contactSchema,
    run: (context, { params }) => getContact(context, params.id),
  }),
  defineOperation({
    id: "eraseContact",
    method: "DELETE",
    path: "/v1/contacts/{id}",
    tag,
    summary: "Erase a contact everywhere",
    description:
      "Their events become stubs, they are cut out of what they share with others, and their unfinished deliveries are cancelled. It raises contact.erased, and cannot be undone.",
    access: "configure",
    response: erasureSchema,
    errors: ["conflict"],
    run: (context, { params }) => eraseContact(context, params.id),
  }),
  defineOperation({
    id: "listConversations",
    method: "GET",
    path: "/v1/conversations",
    tag,
    summary: "List conversations",
    description: "The one with the latest message comes first.",
    access: "read",
    query: listConversationsSchema,
    response: pageOf(conversationSchema),
    run: (context, { query }) => listConversations(context, query),
  }),
  defineOperation({
    id: "getConversation",
    method: "GET",
    path: "/v1/conversations/{id}",
    tag,
    summary: "Get a conversation",
    access: "read",
    response: conversationSchema,
    run: ({ db, workspaceId }, { params }) => getConversation(db, workspaceId, params.id),
  }),
  defineOperation({
    id: "updateConversation",
    method: "PATCH",
    path: "/v1/conversations/{id}",
    tag,
    summary: "Resolve or reopen a conversation",
    description: "A new message from the contact reopens it too.",
    access: "operate",
    body: updateConversationSchema,
    response: conversationSchema,
    errors: ["conflict"],
    run: (context, { params, body }) => updateConversation(context, params.id, body),
  }),
  defineOperation({
    id: "listMessages",
    method: "GET",
    path: "/v1/messages",
    tag,
    summary: "List messages",
    description:
      "Newest first: by Meta's timestamp with conversation_id or contact_id, and otherwise by arrival.",
    access: "read",
    query: listMessagesSchema,
    response: messagePageSchema,
    run: (context, { query }) => listMessages(context, query),
  }),
  defineOperation({
    id: "getMessage",
    method: "GET",
    path: "/v1/messages/{id}",
    tag,
    summary: "Get a message",
    access: "read",
    response: messageSchema,
    run: (context, { params }) => getMessage(context, params.id),
  }),
  defineOperation({
    id: "getInboxStatus",
    method: "GET",
    path: "/v1/inbox",
    tag,
    summary: "See how far the inbox has followed the log",
    access: "read",
    response: inboxStatusSchema,
    run: (context) => getInboxStatus(context),
  }),
  defineOperation({
    id: "listLeftOutEvents",
    method: "GET",
    path: "/v1/inbox/left-out",
    tag,
    summary: "List the events that the inbox failed on",
    description: "Oldest first. They are stored and delivered as usual, and only the inbox lacks them.",
    access: "read",
    query: listLeftOutSchema,
    response: pageOf(leftOutEventSchema),
    run: ({ db, workspaceId }, { query }) => listLeftOut(db, inboxOf(workspaceId), query),
  }),
  defineOperation({
    id: "applyLeftOutEvents",
    method: "POST",
    path: "/v1/inbox/left-out/apply",
    tag,
    summary: "Apply the left-out events again",
    description: "A worker tries each within a moment. One that fails again stays on the list.",
    access: "operate",
    status: 202,
    response: inboxStatusSchema,
    run: (context) => applyLeftOut(context),
  }),
  defineOperation({
    id: "rebuildInbox",
    method: "POST",
    path: "/v1/inbox/rebuild",
    tag,
    summary: "Rebuild the inbox from the log",
    description:
      "Ids and resolved conversations are kept, and no event is raised. Lists are incomplete until it ends.",
    access: "configure",
    status: 202,
    response: inboxStatusSchema,
    run: (context) => rebuildInbox(context),
  }),
];
