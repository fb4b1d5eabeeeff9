import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { ApiRefusal, callApi, type ApiOptions, type Method } from "@/cli/remote/api-client";
import { createBackOff } from "@/cli/system/back-off";
import { counted } from "@/cli/system/print";
import { SECOND } from "@/lib/base/clock";
import type { Page } from "@/lib/base/pages";
import { KINDS, SETTINGS, type Fields, type Kind, type Thing } from "./kinds";

/** With the waits between them, these outlast a restart of Postern. */
const MAX_TRIES = 7;
const CLIENTS_READ_AT_ONCE = 8;

let pauseEndsAt = 0;

/** Several calls can meet the limit at once, and one of them says so. */
async function waitOutRateLimit({ details }: ApiRefusal): Promise<void> {
  const seconds = Number(details.retry_after_seconds ?? 1);
  if (performance.now() >= pauseEndsAt)
    console.error(`The API's rate limit is reached. Going on in ${counted(seconds, "second")}.`);
  pauseEndsAt = performance.now() + seconds * SECOND;
  await sleep(seconds * SECOND);
}

/** Waits out the rate limit, and asks again for a lost answer. Under its one key, a POST is carried out once. */
export async function callPatiently<Answer>(
  api: ApiOptions,
  method: Method,
  path: string,
  body?: object,
): Promise<Answer> {
  const headers = { "idempotency-key": randomUUID() };
  const nextWait = createBackOff();
  for (let failures = 0; ;) {
    try {
      return await callApi<Answer>(api, path, body, method, headers);
    } catch (error) {
      if (!(error instanceof ApiRefusal) || !error.isTemporary || error.details.safe_to_retry === false)
        throw error;
      if (error.status === 429) await waitOutRateLimit(error);
      else if (++failures < MAX_TRIES) await sleep(nextWait());
      else throw error;
    }
  }
}

/** The first call of a command is not repeated, so that a wrong address is reported at once. */
export async function checkConnection(api: ApiOptions): Promise<void> {
  await callApi(api, "/v1/workspace").catch((error: unknown) => {
    if (!(error instanceof ApiRefusal && error.status === 429)) throw error;
  });
}

/** Oldest first, which is the order in which automations run. */
export async function listAll(api: ApiOptions, { path }: Kind): Promise<Thing[]> {
  const things: Thing[] = [];
  for (let cursor: string | null = ""; cursor !== null;) {
    const query: string = `?limit=200&cursor=${encodeURIComponent(cursor)}`;
    const page = await callPatiently<Page<Thing>>(api, "GET", path + query);
    things.push(...page.data);
    cursor = page.next_cursor;
  }
  return things.reverse();
}

/** What one workspace has now. */
export interface Stored {
  settings: Fields;
  lists: Map<Kind, Thing[]>;
}

export async function readStored(api: ApiOptions): Promise<Stored> {
  const settings = await callPatiently<Fields>(api, "GET", SETTINGS.path);
  const lists = new Map<Kind, Thing[]>();
  for (const kind of KINDS) lists.set(kind, await listAll(api, kind));
  return { settings, lists };
}

export async function readStoredOfClients(api: ApiOptions, clients: Thing[]): Promise<Map<Thing, Stored>> {
  const stored = new Map<Thing, Stored>();
  const unread = clients.values();
  async function readOn(): Promise<void> {
    for (const client of unread) stored.set(client, await readStored({ ...api, workspace: client.id }));
  }
  await Promise.all(Array.from({ length: CLIENTS_READ_AT_ONCE }, readOn));
  return stored;
}
