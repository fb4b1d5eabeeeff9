import { deletedSchema } from "@/lib/base/output";
import { pageOf } from "@/lib/base/pages";
import { previewAutomation, previewDraft } from "@/lib/inbox/automations/preview";
import { getAutomation, listAutomations } from "@/lib/inbox/automations/read-automations";
import { listRuns } from "@/lib/inbox/automations/runs";
import {
  createAutomation,
  deleteAutomation,
  filterProblemsIn,
  updateAutomation,
} from "@/lib/inbox/automations/save-automation";
import {
  automationPreviewSchema,
  automationSchema,
  createAutomationSchema,
  listAutomationsSchema,
  listRunsSchema,
  previewAutomationSchema,
  previewDraftSchema,
  runSchema,
  updateAutomationSchema,
} from "@/lib/inbox/automations/schemas";
import { defineOperation } from "../operation";

const tag = "Automations";

export const automationOperations = [
  defineOperation({
    id: "createAutomation",
    method: "POST",
    path: "/v1/automations",
    tag,
    summary: "Create an automation",
    description: "It runs at most once for an event, and only on events that are stored after it is enabled.",
    access: "operate",
    body: createAutomationSchema,
    moreProblems: filterProblemsIn,
    status: 201,
    response: automationSchema,
    errors: ["conflict", "limit_reached"],
    run: (context, { body }) => createAutomation(context, body),
  }),
  defineOperation({
    id: "listAutomations",
    method: "GET",
    path: "/v1/automations",
    tag,
    summary: "List automations",
    description: "Newest first. On one event, the oldest runs first.",
    access: "read",
    query: listAutomationsSchema,
    response: pageOf(automationSchema),
    run: (context, { query }) => listAutomations(context, query),
  }),
  defineOperation({
    id: "getAutomation",
    method: "GET",
    path: "/v1/automations/{id}",
    tag,
    summary: "Get an automation",
    access: "read",
    response: automationSchema,
    run: (context, { params }) => getAutomation(context, params.id),
  }),
  defineOperation({
    id: "updateAutomation",
    method: "PATCH",
    path: "/v1/automations/{id}",
    tag,
    summary: "Change an automation, or switch it on or off",
    access: "operate",
    body: updateAutomationSchema,
    moreProblems: filterProblemsIn,
    response: automationSchema,
    errors: ["conflict"],
    run: (context, { params, body }) => updateAutomation(context, params.id, body),
  }),
  defineOperation({
    id: "deleteAutomation",
    method: "DELETE",
    path: "/v1/automations/{id}",
    tag,
    summary: "Delete an automation",
    description: "What it has yet to do is skipped. Its runs stay in the list.",
    access: "operate",
    response: deletedSchema,
    run: (context, { params }) => deleteAutomation(context, params.id),
  }),
  defineOperation({
    id: "previewAutomation",
    method: "POST",
    path: "/v1/automations/{id}/preview",
    tag,
    summary: "See what an automation would do with an event",
    description:
      "As of the moment when the event was stored, and as if it had been on. Nothing is sent or stored.",
    access: "operate",
    body: previewAutomationSchema,
    response: automationPreviewSchema,
    run: (context, { params, body }) => previewAutomation(context, params.id, body),
  }),
  defineOperation({
    id: "previewAutomationDraft",
    method: "POST",
    path: "/v1/automations/preview",
    tag,
    summary: "Preview an automation that is not saved",
    access: "operate",
    body: previewDraftSchema,
    response: automationPreviewSchema,
    errors: ["not_found"],
    run: (context, { body }) => previewDraft(context, body),
  }),
  defineOperation({
    id: "listAutomationRuns",
    method: "GET",
    path: "/v1/automation-runs",
    tag,
    summary: "List the runs of automations",
    description:
      "One for each event that an automation took, with each action's result or why it was skipped.",
    access: "read",
    query: listRunsSchema,
    response: pageOf(runSchema),
    run: (context, { query }) => listRuns(context, query),
  }),
];
