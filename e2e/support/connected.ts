import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { beforeAll, expect } from "vitest";
import type { StandInNumber } from "@/cli/demo/meta-stand-in/state";
import { handleHandshake } from "@/lib/api/handlers/handle-ingest";
import type { Services } from "@/lib/base/process/services";
import { tryIngestShortcut } from "@/server/ingest-shortcut";
import { startHarness, type Harness } from "./harness";
import { addWorker, openPipeline } from "./pipeline";

/** A shared harness whose ingest URLs the stand-in for Meta can reach. */
export function reachableHarness({ worker = false, env = {} } = {}) {
  const harness = {} as Harness;
  beforeAll(async () => {
    const server = createServer(async (request, response) => {
      if (tryIngestShortcut(harness.services, request, response)) return;
      const { pathname, searchParams } = new URL(request.url!, harness.services.config.publicUrl);
      const answer = await handleHandshake(harness.services, pathname.split("/")[2]!, searchParams);
      response.writeHead(answer.status, answer.headers).end(answer.body);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const POSTERN_PUBLIC_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    Object.assign(harness, await startHarness({ env: { POSTERN_PUBLIC_URL, ...env } }));
    if (worker) await addWorker(harness);
    return async () => {
      server.close().closeAllConnections();
      await harness.stop();
    };
  });
  return harness;
}

/** A pipeline whose source is an app at the stand-in, with Postern as its callback, and an account not yet imported. */
export async function openAccount(harness: Harness) {
  const { graph } = harness;
  const pipeline = await openPipeline(harness);
  const { api, source } = pipeline;
  const app = graph.addApp();
  const account = graph.addAccount();
  await api("PATCH", `/v1/sources/${source.id}`, {
    app_id: app.id,
    app_secret: app.secret,
    access_token: app.accessToken,
  });
  await graph.setAppCallback(app, source.ingest_url, source.verify_token);
  const ids = { source_id: source.id, waba_id: account.id };

  async function addNumber(given: Partial<StandInNumber> = {}) {
    const number = graph.addNumber(given.account ?? account, given);
    const { status, body, text } = await api("POST", "/v1/connections", {
      ...ids,
      waba_id: number.account.id,
      phone_number_id: number.id,
    });
    expect(status, text).toBe(201);
    const path = `/v1/connections/${body.id}`;
    return {
      ...number,
      path,
      connectionId: body.id as string,
      /** For the builders of Meta's bodies. */
      to: { phoneNumberId: number.id, wabaId: number.account.id },
      read: async () => (await api("GET", path)).body,
      change: (input: object) => api("PATCH", path, input),
      override: () => number.overrides.get(app.id)?.url,
      relays: async () => (await api("GET", `${path}/relays?limit=200`)).body.data,
    };
  }

  async function addDirectNumber(given: Partial<StandInNumber> = {}) {
    const [number, receiver] = [await addNumber(given), await pipeline.addReceiver()];
    const { status, text } = await number.change({
      mode: "direct",
      destination_url: receiver.url,
      verify_token: "t",
    });
    expect(status, text).toBe(200);
    return { ...number, receiver };
  }

  return {
    ...pipeline,
    app,
    account,
    ids,
    addNumber,
    addDirectNumber,
    post: (body: string | Buffer, through?: Services) => pipeline.post(body, { secret: app.secret, through }),
    eventsFromMeta: async () =>
      (await pipeline.events()).filter(({ raw, type }) => raw || type === "meta.unparsed"),
  };
}
