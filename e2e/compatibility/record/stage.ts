import { randomBytes } from "node:crypto";
import { WABA_ID } from "@/e2e/support/meta-bodies";
import type { Caller, Installation } from "../data/installation";
import type { RecordedEndpoint } from "../data/recording";
import { until, untilInboxIsCurrent } from "../data/until";
import { NUMBERS } from "./posts";

export const OWNER = { email: "owner@example.com", password: "made-up owner's password", role: "owner" };
export const WRITE_KEY = "made-up-key-from-the-settings-0123456789";

export const madeUpSecret = () => `made-up-${randomBytes(12).toString("hex")}`;

export async function untilDelivered(caller: Caller) {
  await untilInboxIsCurrent(caller);
  await until("no active endpoint has a backlog", async () =>
    (await caller.list("/v1/webhooks?status=active")).every(({ backlog }) => backlog.size === 0),
  );
}

function createMeta({ graph }: Installation) {
  const app = graph.addApp({ secret: madeUpSecret(), accessToken: madeUpSecret() });
  const account = graph.addAccount({ id: WABA_ID });
  for (const id of Object.values(NUMBERS)) graph.addNumber(account, { id });
  return app;
}

/** Starts Postern for the first time, with what every part of the story needs: two workspaces, each with a source. */
export async function setStage(installation: Installation) {
  await installation.start({
    POSTERN_ADMIN_EMAIL: OWNER.email,
    POSTERN_ADMIN_PASSWORD: OWNER.password,
    POSTERN_API_KEY: WRITE_KEY,
  });
  const api = installation.callerWith({ authorization: `Bearer ${WRITE_KEY}` });
  const app = createMeta(installation);
  const source = await api.call("POST", "/v1/sources", {
    name: "Bakery app",
    app_id: app.id,
    app_secret: app.secret,
    access_token: app.accessToken,
  });
  app.callback = { url: source.ingest_url, verifyToken: source.verify_token };
  await api.call("POST", "/v1/connections/import", { source_id: source.id, waba_id: WABA_ID });

  const cookie = await installation.signIn(OWNER);
  const kioskId = (
    await installation.callerWith({ cookie }).call("POST", "/v1/workspaces", { name: "Kiosk" })
  ).id;
  const { key } = await installation
    .callerWith({ cookie, "postern-workspace": kioskId })
    .call("POST", "/v1/api-keys", { name: "Kiosk", scope: "write" });
  const kioskApi = installation.callerWith({ authorization: `Bearer ${key}` });
  const kioskSecret = madeUpSecret();
  const kioskSource = await kioskApi.call("POST", "/v1/sources", {
    name: "Kiosk app",
    app_secret: kioskSecret,
  });

  function workspace(caller: Caller, id: string, from: { id: string; secret: string }) {
    const endpoints: RecordedEndpoint[] = [];
    return {
      id,
      api: caller,
      source: from,
      endpoints,
      endpointAt: (path: string) => endpoints.find((endpoint) => endpoint.path === path)!,
      async post(...bodies: (string | Buffer)[]) {
        for (const body of bodies) {
          const status = await installation.ingest(from, body);
          if (status !== 200) throw new Error(`A post was answered ${status}: ${body}`);
        }
      },
      async addEndpoint(path: string, options: Record<string, any> = {}) {
        const url = installation.receiver.urlOf(path);
        const created = await caller.call("POST", "/v1/webhooks", { url, ...options });
        const { id, format, secret } = created;
        endpoints.push({ id, path, format, secrets: [secret], headers: options.headers ?? {} });
        return id as string;
      },
      pause: (id: string) => caller.call("PATCH", `/v1/webhooks/${id}`, { status: "disabled" }),
    };
  }

  return {
    ...installation,
    app,
    /** Meta's timestamp for this moment. */
    seconds: () => Math.floor(installation.now() / 1000),
    /** Has one of everything. */
    bakery: workspace(api, (await api.get("/v1/workspace")).id, { id: source.id, secret: app.secret }),
    /** Keeps events for only 30 days, and so has what retention leaves behind. */
    kiosk: workspace(kioskApi, kioskId, { id: kioskSource.id, secret: kioskSecret }),
  };
}

export type Stage = Awaited<ReturnType<typeof setStage>>;
