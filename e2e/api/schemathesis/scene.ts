import { expect } from "vitest";
import { CUSTOMER_WA_ID, textMessage } from "@/e2e/support/meta-bodies";
import type { Product } from "@/e2e/support/product";

type Ids = Record<string, string>;

/** What hooks.py puts into requests. */
export interface Scene {
  api_key: string;
  /** The owner's, for the routes that take no key. */
  cookie: string;
  origin: string;
  receiver_url: string;
  /** Each under the word that precedes it in paths. */
  ids: Ids;
  spare_ids: Ids;
  /** By the name of a body's field. */
  fields: Ids;
}

async function signIn({ url, admin }: Product): Promise<string> {
  const cookiesOf = ({ headers }: Response): string =>
    headers
      .getSetCookie()
      .map((line) => line.split(";")[0])
      .join("; ");
  const form = await fetch(`${url}/api/auth/csrf`);
  const body = new URLSearchParams({ ...admin, ...(await form.json()) });
  const request = { method: "POST", body, headers: { cookie: cookiesOf(form) }, redirect: "manual" } as const;
  return cookiesOf(await fetch(`${url}/api/auth/callback/credentials`, request));
}

/** One of everything that a key can make or cause. */
async function furnish(product: Product, url: string, customer: string): Promise<Ids> {
  const { api, graph } = product;
  async function create(path: string, input?: object): Promise<any> {
    const { status, body, text } = await api("POST", `/v1/${path}`, input);
    expect(status, text).toBeLessThan(300);
    return body;
  }
  async function first(path: string): Promise<any> {
    await expect.poll(async () => (await api("GET", `/v1/${path}`)).body.data).not.toEqual([]);
    return (await api("GET", `/v1/${path}`)).body.data[0];
  }

  const [app, account] = [graph.addApp(), graph.addAccount()];
  const number = graph.addNumber(account);
  const credentials = { app_id: app.id, app_secret: app.secret, access_token: app.accessToken };
  const source = await create("sources", { name: "App", ...credentials });
  await graph.setAppCallback(app, `${product.url}/ingest/${source.id}`, source.verify_token);
  const ofNumber = { source_id: source.id, waba_id: account.id, phone_number_id: number.id };
  const connection = await create("connections", ofNumber);
  const endpoint = await create("webhooks", { url });
  const wamid = `wamid.${customer}`;
  const timestamp = Math.floor(Date.now() / 1000);
  await graph.deliver(
    app,
    textMessage({ id: wamid, from: customer, timestamp, wabaId: account.id, phoneNumberId: number.id }),
  );
  const message = await first(`messages?wamid=${wamid}`);
  const automation = { name: "Read", event_types: ["message.inbound"], actions: [{ type: "mark_read" }] };
  return {
    sources: source.id,
    ingest: source.id,
    accounts: account.id,
    numbers: number.id,
    connections: connection.id,
    webhooks: endpoint.id,
    events: (await first(`events?wamid=${wamid}`)).id,
    "webhook-deliveries": (await first(`webhook-deliveries?endpoint_id=${endpoint.id}`)).id,
    replays: (await create(`webhooks/${endpoint.id}/replay`, { from_seq: 1 })).replay_id,
    "alert-channels": (await create("alert-channels", { type: "webhook", url })).id,
    alerts: (await create("alerts/test")).id,
    messages: message.id,
    contacts: message.contact_id,
    conversations: message.conversation_id,
    automations: (await create("automations", automation)).id,
    media: graph.addMedia(Buffer.from("A file"), "text/plain"),
    clients: (await create("clients", { name: "Shop", waba_ids: [] })).id,
    "api-keys": (await create("api-keys", { name: "Spare", scope: "read" })).id,
  };
}

export async function setScene(product: Product, receiverUrl: string): Promise<Scene> {
  const ids = await furnish(product, receiverUrl, CUSTOMER_WA_ID);
  const spareIds = await furnish(product, receiverUrl, "12025550143");
  const cookie = await signIn(product);
  expect(Object.keys(ids).filter((word) => !ids[word])).toEqual([]);
  expect((await fetch(`${product.url}/v1/me`, { headers: { cookie } })).status).toBe(200);
  return {
    api_key: product.apiKey,
    cookie,
    origin: new URL((await product.api("GET", `/v1/sources/${ids.sources}`)).body.ingest_url).origin,
    receiver_url: receiverUrl,
    ids,
    spare_ids: spareIds,
    fields: {
      source_id: ids.sources,
      waba_id: ids.accounts,
      phone_number_id: ids.numbers,
      endpoint_id: ids.webhooks,
      event_id: ids.events,
      event_type: "message.inbound",
      from: ids.numbers,
      to: CUSTOMER_WA_ID,
    },
  };
}
