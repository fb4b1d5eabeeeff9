import { pageOf } from "@/lib/base/pages";
import {
  clearAccountOverride,
  importConnections,
  setAccountOverride,
} from "@/lib/ingest/connections/accounts";
import { checkRoute } from "@/lib/ingest/connections/check-routes";
import { createConnection } from "@/lib/ingest/connections/create-connection";
import { deleteConnection } from "@/lib/ingest/connections/delete-connection";
import { getConnection, listConnections } from "@/lib/ingest/connections/read-connections";
import {
  accountSchema,
  changedConnectionSchema,
  connectionSchema,
  createConnectionSchema,
  deletedConnectionSchema,
  editConnectionSchema,
  forcedDeleteSchema,
  importConnectionsSchema,
  importResultSchema,
  listConnectionsSchema,
  listRelaysSchema,
  relaySchema,
} from "@/lib/ingest/connections/schemas";
import { repairConnection, updateConnection } from "@/lib/ingest/connections/update-connection";
import { listRelays } from "@/lib/ingest/direct/list-relays";
import { RELAYS_KEPT } from "@/lib/ingest/direct/record-relays";
import { defineOperation } from "../operation";

const tag = "Connections";

export const connectionOperations = [
  defineOperation({
    id: "createConnection",
    method: "POST",
    path: "/v1/connections",
    tag,
    summary: "Add a connection",
    description:
      "A connection is one phone number and its mode. If the mode cannot be set, nothing is added.",
    access: "operate",
    body: createConnectionSchema,
    status: 201,
    response: changedConnectionSchema,
    errors: ["conflict", "limit_reached", "webhook_verify_failed", "meta_error"],
    run: (context, { body }) => createConnection(context, body),
  }),
  defineOperation({
    id: "importConnections",
    method: "POST",
    path: "/v1/connections/import",
    tag,
    summary: "Import an account's numbers",
    description:
      "Adds them as inbox, subscribes the app and reads each route. It changes no override and no mode.",
    access: "operate",
    body: importConnectionsSchema,
    response: importResultSchema,
    errors: ["conflict", "meta_error"],
    run: (context, { body }) => importConnections(context, body),
  }),
  defineOperation({
    id: "listConnections",
    method: "GET",
    path: "/v1/connections",
    tag,
    summary: "List connections",
    access: "read",
    query: listConnectionsSchema,
    response: pageOf(connectionSchema),
    run: (context, { query }) => listConnections(context, query),
  }),
  defineOperation({
    id: "getConnection",
    method: "GET",
    path: "/v1/connections/{id}",
    tag,
    summary: "Get a connection",
    description: "Its route is as last read from Meta.",
    access: "read",
    response: connectionSchema,
    run: (context, { params }) => getConnection(context, params.id),
  }),
  defineOperation({
    id: "updateConnection",
    method: "PATCH",
    path: "/v1/connections/{id}",
    tag,
    summary: "Change a connection's mode",
    description:
      "Verifies the destination, sets or clears Meta's override and reads it back. If any of that fails, the mode stays as it was.",
    access: "operate",
    body: editConnectionSchema,
    response: changedConnectionSchema,
    errors: ["conflict", "limit_reached", "webhook_verify_failed", "meta_error"],
    run: (context, { params, body }) => updateConnection(context, params.id, body),
  }),
  defineOperation({
    id: "deleteConnection",
    method: "DELETE",
    path: "/v1/connections/{id}",
    tag,
    summary: "Delete a connection",
    description:
      "Clears the override that Postern set. If Meta posts for the number again, it comes back as inbox.",
    access: "operate",
    query: forcedDeleteSchema,
    response: deletedConnectionSchema,
    errors: ["conflict", "meta_error"],
    run: (context, { params, query }) => deleteConnection(context, params.id, query.force),
  }),
  defineOperation({
    id: "checkConnection",
    method: "POST",
    path: "/v1/connections/{id}/check",
    tag,
    summary: "Read a connection's route from Meta now",
    access: "operate",
    response: connectionSchema,
    errors: ["conflict", "meta_error"],
    run: (context, { params }) => checkRoute(context, params.id),
  }),
  defineOperation({
    id: "repairConnection",
    method: "POST",
    path: "/v1/connections/{id}/repair",
    tag,
    summary: "Repair a connection's route",
    description: "Does what route.remedy says, and reads the route back.",
    access: "operate",
    response: connectionSchema,
    errors: ["conflict", "webhook_verify_failed", "meta_error"],
    run: (context, { params }) => repairConnection(context, params.id),
  }),
  defineOperation({
    id: "listRelays",
    method: "GET",
    path: "/v1/connections/{id}/relays",
    tag,
    summary: "List a direct number's relays",
    description: `The last ${RELAYS_KEPT}: time, fields, size and result, and nothing of their content.`,
    access: "read",
    query: listRelaysSchema,
    response: pageOf(relaySchema),
    run: (context, { params, query }) => listRelays(context, params.id, query),
  }),
  defineOperation({
    id: "setAccountOverride",
    method: "POST",
    path: "/v1/sources/{id}/accounts/{waba_id}/override",
    tag,
    summary: "Point an account's override at Postern",
    description:
      "For an app whose callback belongs to something else. Fields that ignore overrides still go there.",
    access: "operate",
    response: accountSchema,
    errors: ["conflict", "meta_error"],
    run: (context, { params }) => setAccountOverride(context, params.id, params.waba_id),
  }),
  defineOperation({
    id: "clearAccountOverride",
    method: "DELETE",
    path: "/v1/sources/{id}/accounts/{waba_id}/override",
    tag,
    summary: "Clear an account's override",
    access: "operate",
    response: accountSchema,
    errors: ["conflict", "meta_error"],
    run: (context, { params }) => clearAccountOverride(context, params.id, params.waba_id),
  }),
];
