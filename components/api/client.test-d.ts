import { api } from "./client";
import { apiUrl } from "./urls";
import { useApiMutation, useApiQuery, useCursorList } from "./use-api";

// Nothing here runs. The `types` stage fails if one of these mistakes compiles.

const path = { id: "an id" };
const misspelt = { limit: 5, statuss: ["dead"] };

export async function mistakenCalls(): Promise<void> {
  // @ts-expect-error: there is no such path
  await api.get("/v1/webhook");
  // @ts-expect-error: the path has no such method
  await api.delete("/v1/status");
  // @ts-expect-error: the id is missing
  await api.get("/v1/webhooks/{id}");
  // @ts-expect-error: an unknown parameter, from a variable
  await api.get("/v1/webhook-deliveries", { query: misspelt });
  // @ts-expect-error: the operation takes no query
  await api.get("/v1/status", { query: { limit: 5 } });
  // @ts-expect-error: a value that the parameter does not take
  await api.get("/v1/webhook-deliveries", { query: { status: ["lost"] } });
  // @ts-expect-error: the body is missing
  await api.post("/v1/webhooks");
  // @ts-expect-error: a required field is missing
  await api.post("/v1/webhooks", { body: { description: "Shop" } });
  // @ts-expect-error: only a new endpoint takes a secret
  await api.patch("/v1/webhooks/{id}", { path, body: { description: "Shop", secret: "whsec_" } });
  // @ts-expect-error: the operation takes no body
  await api.post("/v1/webhooks/{id}/verify", { path, body: { force: true } });
  // @ts-expect-error: the answer has no such field
  void (await api.get("/v1/webhooks/{id}", { path })).secret;
  // @ts-expect-error: an unknown parameter in a link
  apiUrl("/v1/exports/deliveries", { query: misspelt });
}

export function useMistakenHooks(): void {
  // @ts-expect-error: an unknown parameter, from a spread
  useApiQuery("/v1/webhook-deliveries", { query: { ...misspelt } });
  // @ts-expect-error: the answer has no such field
  void useApiQuery("/v1/status").data?.worker;
  // @ts-expect-error: it is not a list
  useCursorList("/v1/status");
  // @ts-expect-error: it has a query, but no pages
  useCursorList("/v1/stats");
  // @ts-expect-error: the list's id is missing
  useCursorList("/v1/connections/{id}/relays");
  // @ts-expect-error: an item has no such field
  void useCursorList("/v1/webhooks").items[0]?.secret;
  // @ts-expect-error: there is no such path to reload
  useApiMutation(() => api.post("/v1/alerts/test"), { invalidates: ["/v1/alert"] });
}
