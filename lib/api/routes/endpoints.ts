import { deletedSchema } from "@/lib/base/output";
import { pageOf } from "@/lib/base/pages";
import { checkUrls } from "@/lib/delivery/endpoints/check-url";
import { createEndpoint } from "@/lib/delivery/endpoints/create-endpoint";
import { deleteEndpoint } from "@/lib/delivery/endpoints/delete-endpoint";
import { endpointProblemsIn } from "@/lib/delivery/endpoints/delivery-options";
import { getEndpoint, listEndpoints } from "@/lib/delivery/endpoints/get-endpoint";
import { preview, tryFilter } from "@/lib/delivery/endpoints/preview";
import { rotateSecret } from "@/lib/delivery/endpoints/rotate-secret";
import {
  checkUrlsSchema,
  createEndpointSchema,
  endpointSchema,
  endpointWithSecretSchema,
  filterTrialSchema,
  listEndpointsSchema,
  previewResultSchema,
  previewSchema,
  rotateSecretSchema,
  testResultSchema,
  testSendSchema,
  tryFilterSchema,
  updatedEndpointSchema,
  updateEndpointSchema,
  urlCheckSchema,
} from "@/lib/delivery/endpoints/schemas";
import { sendTest } from "@/lib/delivery/endpoints/send-test";
import { updateEndpoint } from "@/lib/delivery/endpoints/update-endpoint";
import { verifyEndpoint } from "@/lib/delivery/endpoints/verify-endpoint";
import { defineOperation } from "../operation";

const tag = "Endpoints";

export const endpointOperations = [
  defineOperation({
    id: "createEndpoint",
    method: "POST",
    path: "/v1/webhooks",
    tag,
    summary: "Create an endpoint",
    description:
      "Postern pings the URL at once. If the ping fails the endpoint exists all the same, and the 422 has its id and secret in details.",
    access: "operate",
    body: createEndpointSchema,
    moreProblems: endpointProblemsIn,
    status: 201,
    response: endpointWithSecretSchema,
    errors: ["limit_reached", "webhook_verify_failed"],
    run: (context, { body }) => createEndpoint(context, body),
  }),
  defineOperation({
    id: "listEndpoints",
    method: "GET",
    path: "/v1/webhooks",
    tag,
    summary: "List endpoints",
    access: "read",
    query: listEndpointsSchema,
    response: pageOf(endpointSchema),
    run: (context, { query }) => listEndpoints(context, query),
  }),
  defineOperation({
    id: "getEndpoint",
    method: "GET",
    path: "/v1/webhooks/{id}",
    tag,
    summary: "Get an endpoint",
    access: "read",
    response: endpointSchema,
    run: (context, { params }) => getEndpoint(context, params.id),
  }),
  defineOperation({
    id: "updateEndpoint",
    method: "PATCH",
    path: "/v1/webhooks/{id}",
    tag,
    summary: "Change, pause or resume an endpoint",
    description:
      "A changed URL is pinged at once. If that fails, the change is saved, status is pending_verification and last_verification says why. Deliveries are collected meanwhile, as during a pause.",
    access: "operate",
    body: updateEndpointSchema,
    moreProblems: endpointProblemsIn,
    response: updatedEndpointSchema,
    errors: ["conflict"],
    run: (context, { params, body }) => updateEndpoint(context, params.id, body),
  }),
  defineOperation({
    id: "deleteEndpoint",
    method: "DELETE",
    path: "/v1/webhooks/{id}",
    tag,
    summary: "Delete an endpoint",
    description:
      "Nothing more is sent to it. Its unfinished deliveries are cancelled, by a task if there are thousands.",
    access: "operate",
    response: deletedSchema,
    errors: ["conflict"],
    run: (context, { params }) => deleteEndpoint(context, params.id),
  }),
  defineOperation({
    id: "verifyEndpoint",
    method: "POST",
    path: "/v1/webhooks/{id}/verify",
    tag,
    summary: "Ping an endpoint again",
    access: "operate",
    response: endpointSchema,
    errors: ["webhook_verify_failed", "conflict"],
    run: (context, { params }) => verifyEndpoint(context, params.id),
  }),
  defineOperation({
    id: "rotateEndpointSecret",
    method: "POST",
    path: "/v1/webhooks/{id}/rotate-secret",
    tag,
    summary: "Rotate an endpoint's secret",
    description: "During the overlap both secrets sign. Rotating again ends an earlier overlap.",
    access: "operate",
    body: rotateSecretSchema,
    response: endpointWithSecretSchema,
    run: (context, { params, body }) => rotateSecret(context, params.id, body),
  }),
  defineOperation({
    id: "testEndpoint",
    method: "POST",
    path: "/v1/webhooks/{id}/test",
    tag,
    summary: "Send a test event",
    description: "Sends one signed example with seq 0. It is not stored or retried.",
    access: "operate",
    body: testSendSchema,
    response: testResultSchema,
    run: (context, { params, body }) => sendTest(context, params.id, body.event_type),
  }),
  defineOperation({
    id: "previewEndpoint",
    method: "POST",
    path: "/v1/webhooks/{id}/preview",
    tag,
    summary: "Preview a filter and a transform on one event",
    description: "Sends nothing. Code that fails, or does not compile, answers 200 with error.",
    access: "operate",
    body: previewSchema,
    response: previewResultSchema,
    run: (context, { params, body }) => preview(context, params.id, body),
  }),
  defineOperation({
    id: "tryEndpointFilter",
    method: "POST",
    path: "/v1/webhooks/{id}/try-filter",
    tag,
    summary: "See which of the latest events a filter matches",
    access: "operate",
    body: tryFilterSchema,
    response: filterTrialSchema,
    run: (context, { params, body }) => tryFilter(context, params.id, body),
  }),
  defineOperation({
    id: "checkUrls",
    method: "POST",
    path: "/v1/url-checks",
    tag,
    summary: "See which URLs an endpoint or an alert channel may have",
    description: "Looks up their host names. It sends nothing to them, and stores nothing.",
    access: "operate",
    body: checkUrlsSchema,
    response: urlCheckSchema,
    run: (context, { body }) => checkUrls(context, body.urls),
  }),
];
