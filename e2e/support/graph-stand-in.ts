import { randomBytes, randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { answerCall } from "./graph/answer-call";
import {
  type GraphCall,
  GraphRefusal,
  type GraphState,
  type StandInAccount,
  type StandInApp,
  type StandInNumber,
} from "./graph/state";
import { deliver, verified } from "./graph/webhooks";

const VERSION = "/v25.0";

/** `ignore` answers success and does nothing. `hang` does nothing and never answers. `drop` acts, then hangs up. */
export type Fault = { code: number; status?: number; message?: string } | "ignore" | "hang" | "drop";

const newMetaId = () => String(randomInt(10 ** 14, 2 * 10 ** 14));

function writeJson(response: ServerResponse, status: number, body: unknown) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

/** Stands in for Meta on loopback: the Graph API, and the choice of where each webhook goes. */
export async function startGraphStandIn() {
  const calls: GraphCall[] = [];
  const faults: { call: string; fault: Fault; after: number; times: number }[] = [];

  function takeFault({ method, path }: GraphCall) {
    const planned = faults.find(({ call, times }) => times > 0 && call === `${method} ${path}`);
    if (!planned || planned.after-- > 0) return undefined;
    planned.times--;
    return planned.fault;
  }

  async function handle(request: IncomingMessage, response: ServerResponse) {
    const text = Buffer.concat(await request.toArray()).toString();
    const { pathname, searchParams } = new URL(request.url ?? "", state.url);
    const call = {
      method: request.method ?? "",
      path: pathname.slice(VERSION.length),
      query: searchParams,
      body: text ? JSON.parse(text) : undefined,
    };
    calls.push(call);
    const token = request.headers.authorization?.replace("Bearer ", "");
    const app = state.apps.find(({ accessToken }) => accessToken === token);
    if (!app) throw new GraphRefusal(190, `Malformed access token ${token}`, 401);
    if (app.tokenExpired) throw new GraphRefusal(190, "Session has expired", 401, 463);

    const fault = takeFault(call);
    if (fault === "hang") return;
    if (fault === "ignore") return writeJson(response, 200, { success: true });
    if (typeof fault === "object")
      throw new GraphRefusal(fault.code, fault.message ?? `(#${fault.code}) A planned fault`, fault.status);
    const answer = await answerCall(state, app, call);
    if (fault === "drop") response.destroy();
    else if ("bytes" in answer && "mimeType" in answer)
      response.setHeader("content-type", String(answer.mimeType)).end(answer.bytes);
    else writeJson(response, 200, answer);
  }

  const server = createServer((request, response) => {
    handle(request, response).catch((error: Error) => {
      const { code = 1, status = 500, subcode, message } = error as GraphRefusal;
      const body = { message, type: "OAuthException", code, error_subcode: subcode, fbtrace_id: "STANDIN" };
      writeJson(response, status, { error: body });
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const state: GraphState = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${VERSION}`,
    apps: [],
    accounts: new Map(),
    numbers: new Map(),
    media: new Map(),
    sent: [],
  };

  return Object.assign(state, {
    calls,
    addApp(given: Partial<StandInApp> = {}) {
      const app: StandInApp = {
        id: newMetaId(),
        secret: randomBytes(16).toString("hex"),
        accessToken: `EAA${randomBytes(24).toString("hex")}`,
        tokenExpired: false,
        ...given,
      };
      state.apps.push(app);
      return app;
    },
    /** What the app dashboard's "Verify and save" does. */
    async setAppCallback(app: StandInApp, url: string, verifyToken: string) {
      app.callback = await verified(url, verifyToken);
    },
    addAccount({ id = newMetaId(), templates = [] }: Partial<StandInAccount> = {}) {
      const account: StandInAccount = { id, templates, subscriptions: new Map() };
      state.accounts.set(id, account);
      return account;
    },
    addNumber(account: StandInAccount, given: Partial<StandInNumber> = {}) {
      const number: StandInNumber = {
        id: newMetaId(),
        account,
        displayNumber: `+1 202-555-${String(100 + state.numbers.size).padStart(4, "0")}`,
        name: "Made-up shop",
        overrides: new Map(),
        ...given,
      };
      state.numbers.set(number.id, number);
      return number;
    },
    addMedia(bytes: Buffer, mimeType: string, id = newMetaId()) {
      state.media.set(id, { bytes, mimeType });
      return id;
    },
    /** Spoils the next `times` calls such as `POST /1065/messages`, once `after` of them have gone well. */
    fail(call: string, fault: Fault, { times = 1, after = 0 } = {}) {
      faults.push({ call, fault, times, after });
    },
    deliver: (app: StandInApp, body: string) => deliver(state, app, body),
    async stop() {
      if (!server.listening) return;
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  });
}

export type GraphStandIn = Awaited<ReturnType<typeof startGraphStandIn>>;
