import { randomBytes, randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { answerCall } from "./answer-call";
import {
  GraphRefusal,
  type GraphCall,
  type GraphState,
  type StandInAccount,
  type StandInApp,
  type StandInNumber,
} from "./state";
import { deliver, verified, type Delivered } from "./webhooks";

const VERSION = "/v25.0";

/** Stands between a call and its usual answer, which it may give, replace or hold back. */
export type Interceptor = (
  call: GraphCall,
  usualAnswer: () => Promise<object>,
  response: ServerResponse,
) => Promise<object>;

export interface MetaStandIn extends GraphState {
  addApp(given?: Partial<StandInApp>): StandInApp;
  /** What the app dashboard's "Verify and save" does. */
  setAppCallback(app: StandInApp, url: string, verifyToken: string): Promise<void>;
  addAccount(given?: Partial<StandInAccount>): StandInAccount;
  addNumber(account: StandInAccount, given?: Partial<StandInNumber>): StandInNumber;
  /** Gives the file's id. */
  addMedia(bytes: Buffer, mimeType: string, id?: string): string;
  deliver(app: StandInApp, body: string): Promise<Delivered | undefined>;
  stop(): Promise<void>;
}

const newMetaId = (): string => String(randomInt(10 ** 14, 2 * 10 ** 14));

async function readCall(request: IncomingMessage): Promise<GraphCall> {
  const body = await text(request);
  const { pathname, searchParams } = new URL(request.url ?? "", "http://127.0.0.1");
  return {
    method: request.method ?? "",
    path: pathname.slice(VERSION.length),
    query: searchParams,
    accessToken: request.headers.authorization?.replace("Bearer ", ""),
    body: body ? JSON.parse(body) : undefined,
  };
}

function writeAnswer(response: ServerResponse, status: number, answer: object): void {
  if ("bytes" in answer && "mimeType" in answer)
    response
      .writeHead(status, {
        "content-type": String(answer.mimeType),
        "content-length": (answer.bytes as Buffer).length,
      })
      .end(answer.bytes);
  else response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(answer));
}

function writeRefusal(response: ServerResponse, error: unknown): void {
  const { code, status, subcode, message, details } =
    error instanceof GraphRefusal ? error : new GraphRefusal(1, (error as Error).message, 500);
  writeAnswer(response, status, {
    error: {
      message,
      type: "OAuthException",
      code,
      error_subcode: subcode,
      error_data: details && { messaging_product: "whatsapp", details },
      fbtrace_id: "STANDIN",
    },
  });
}

/** Stands in for Meta on loopback, in the demo and in tests: the Graph API, and the choice of where each webhook goes. */
export async function startMetaStandIn(
  intercept: Interceptor = (_, usualAnswer) => usualAnswer(),
): Promise<MetaStandIn> {
  const server = createServer(async (request, response) => {
    try {
      const call = await readCall(request);
      writeAnswer(response, 200, await intercept(call, () => answerCall(meta, call), response));
    } catch (error) {
      writeRefusal(response, error);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const meta: MetaStandIn = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${VERSION}`,
    apps: [],
    accounts: new Map(),
    numbers: new Map(),
    media: new Map(),
    sent: [],
    addApp(given = {}) {
      const app: StandInApp = {
        id: newMetaId(),
        secret: randomBytes(16).toString("hex"),
        accessToken: `EAA${randomBytes(24).toString("hex")}`,
        tokenExpired: false,
        ...given,
      };
      meta.apps.push(app);
      return app;
    },
    async setAppCallback(app, url, verifyToken) {
      app.callback = await verified(url, verifyToken);
    },
    addAccount({ id = newMetaId(), templates = [] } = {}) {
      const account: StandInAccount = { id, templates, subscriptions: new Map() };
      meta.accounts.set(id, account);
      return account;
    },
    addNumber(account, given = {}) {
      const number: StandInNumber = {
        id: newMetaId(),
        account,
        displayNumber: `+1 202-555-${String(100 + meta.numbers.size).padStart(4, "0")}`,
        name: "Made-up shop",
        overrides: new Map(),
        lastHeardAt: new Map(),
        received: new Map(),
        ...given,
      };
      meta.numbers.set(number.id, number);
      return number;
    },
    addMedia(bytes, mimeType, id = newMetaId()) {
      meta.media.set(id, { bytes, mimeType });
      return id;
    },
    deliver: (app, body) => deliver(meta, app, body),
    async stop() {
      if (!server.listening) return;
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
  return meta;
}
