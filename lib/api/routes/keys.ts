import { createKey, listKeys, revokeKey } from "@/lib/access/keys/keys";
import { apiKeySchema, createKeySchema, listKeysSchema, newApiKeySchema } from "@/lib/access/keys/schemas";
import { pageOf } from "@/lib/base/pages";
import { defineOperation } from "../operation";

const tag = "API keys";

export const keyOperations = [
  defineOperation({
    id: "createApiKey",
    method: "POST",
    path: "/v1/api-keys",
    tag,
    summary: "Create an API key",
    description: "The key is in this answer and in no other. Only its hash is stored.",
    access: "configure",
    body: createKeySchema,
    status: 201,
    response: newApiKeySchema,
    run: (context, { body }) => createKey(context, body),
  }),
  defineOperation({
    id: "listApiKeys",
    method: "GET",
    path: "/v1/api-keys",
    tag,
    summary: "List API keys",
    access: "configure",
    query: listKeysSchema,
    response: pageOf(apiKeySchema),
    run: (context, { query }) => listKeys(context, query),
  }),
  defineOperation({
    id: "revokeApiKey",
    method: "DELETE",
    path: "/v1/api-keys/{id}",
    tag,
    summary: "Revoke an API key",
    description: "It stops working at once, and stays in the list.",
    access: "configure",
    response: apiKeySchema,
    run: (context, { params }) => revokeKey(context, params.id),
  }),
];
