import { createPortalLink, previewPortalLink, revokePortalLinks } from "@/lib/access/clients/portal-links";
import { getClient, listClients } from "@/lib/access/clients/read-clients";
import {
  clientSchema,
  createClientSchema,
  createPortalLinkSchema,
  listClientsSchema,
  portalLinkSchema,
  portalPreviewSchema,
  previewPortalLinkSchema,
  revokedPortalLinksSchema,
  updateClientSchema,
} from "@/lib/access/clients/schemas";
import { defineOperation } from "@/lib/api/operation";
import { deletedSchema } from "@/lib/base/output";
import { pageOf } from "@/lib/base/pages";
import { createClient, deleteClient, updateClient } from "@/lib/ingest/clients/save-client";
import { listClientHealth } from "@/lib/monitoring/clients/client-health";
import {
  clientHealthPageSchema,
  listClientHealthSchema,
  unassignedAccountSchema,
} from "@/lib/monitoring/clients/schemas";
import { listUnassignedAccounts } from "@/lib/monitoring/clients/unassigned-accounts";

const tag = "Clients";

export const clientOperations = [
  defineOperation({
    id: "createClient",
    method: "POST",
    path: "/v1/clients",
    tag,
    summary: "Add a client",
    description:
      "A client is a workspace for one business that you serve. From the answer on, its accounts' events are stored in its log and nowhere else. Their numbers move with them, and earlier events stay.",
    access: "configure",
    body: createClientSchema,
    status: 201,
    response: clientSchema,
    errors: ["conflict", "limit_reached"],
    run: (context, { body }) => createClient(context, body),
  }),
  defineOperation({
    id: "listClients",
    method: "GET",
    path: "/v1/clients",
    tag,
    summary: "List clients",
    access: "read",
    query: listClientsSchema,
    response: pageOf(clientSchema),
    run: (context, { query }) => listClients(context, query),
  }),
  defineOperation({
    id: "listClientHealth",
    method: "GET",
    path: "/v1/client-health",
    tag,
    summary: "List clients with their health, worst first",
    description: "The figures are about a second old, and the order changes with them.",
    access: "read",
    query: listClientHealthSchema,
    response: clientHealthPageSchema,
    run: (context, { query }) => listClientHealth(context, query),
  }),
  defineOperation({
    id: "listUnassignedAccounts",
    method: "GET",
    path: "/v1/unassigned-accounts",
    tag,
    summary: "List the accounts that were seen and belong to no client",
    access: "read",
    response: pageOf(unassignedAccountSchema),
    run: (context) => listUnassignedAccounts(context),
  }),
  defineOperation({
    id: "getClient",
    method: "GET",
    path: "/v1/clients/{id}",
    tag,
    summary: "Get a client",
    access: "read",
    response: clientSchema,
    run: (context, { params }) => getClient(context, params.id),
  }),
  defineOperation({
    id: "updateClient",
    method: "PATCH",
    path: "/v1/clients/{id}",
    tag,
    summary: "Change a client",
    description: "An account that is left out of waba_ids returns to the parent.",
    access: "configure",
    body: updateClientSchema,
    response: clientSchema,
    errors: ["conflict"],
    run: (context, { params, body }) => updateClient(context, params.id, body),
  }),
  defineOperation({
    id: "deleteClient",
    method: "DELETE",
    path: "/v1/clients/{id}",
    tag,
    summary: "Delete a client",
    description:
      "Its keys and logins end at once, and its accounts return to the parent. A task erases all that it held, unfinished deliveries included.",
    access: "configure",
    response: deletedSchema,
    run: (context, { params }) => deleteClient(context, params.id),
  }),
  defineOperation({
    id: "createPortalLink",
    method: "POST",
    path: "/v1/clients/{id}/portal-links",
    tag,
    summary: "Make a link to a client's portal",
    description: "It works once, and signs its holder in to that client alone for 8 hours, with no account.",
    access: "configure",
    body: createPortalLinkSchema,
    status: 201,
    response: portalLinkSchema,
    run: (context, { params, body }) => createPortalLink(context, params.id, body),
  }),
  defineOperation({
    id: "revokePortalLinks",
    method: "DELETE",
    path: "/v1/clients/{id}/portal-links",
    tag,
    summary: "End a client's portal links and visits",
    access: "configure",
    response: revokedPortalLinksSchema,
    run: (context, { params }) => revokePortalLinks(context, params.id),
  }),
  defineOperation({
    id: "previewPortalLink",
    method: "POST",
    path: "/v1/portal-links/preview",
    tag,
    summary: "Read a portal link without using it up",
    access: "public",
    body: previewPortalLinkSchema,
    response: portalPreviewSchema,
    errors: ["not_found"],
    run: (context, { body }) => previewPortalLink(context, body.token),
  }),
];
