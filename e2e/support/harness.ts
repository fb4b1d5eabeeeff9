import { randomBytes } from "node:crypto";
import type { Context } from "@/lib/access/context";
import { hashToken } from "@/lib/access/tokens";
import { handleApiRequest } from "@/lib/api/handlers/handle-request";
import { buildDocument } from "@/lib/api/openapi/build-document";
import { OPERATIONS } from "@/lib/api/routes/operations";
import { readConfig } from "@/lib/base/config/config";
import type { Resolver } from "@/lib/base/http/address-guard";
import { newId } from "@/lib/base/ids";
import { createServices, type Services } from "@/lib/base/process/services";
import { apiClient, openApiChecker } from "./api-client";
import { temporaryFolder } from "./command";
import { createTestDatabase } from "./database";
import { startGraphStandIn } from "./graph-stand-in";
import { TestClock } from "./test-clock";

export interface HarnessOptions {
  env?: Record<string, string | undefined>;
  resolver?: Resolver;
}

/** No test may reach the real DNS. */
const loopbackResolver: Resolver = async (hostname) => {
  if (hostname === "localhost") return [{ address: "127.0.0.1", family: 4 }];
  throw Object.assign(new Error("No such name"), { code: "ENOTFOUND" });
};

// Built afresh rather than read from docs/openapi.json, which lib/api/openapi's test holds to be the same.
export const checker = openApiChecker(buildDocument(OPERATIONS));

/** The generated client, calling the API of one process with these headers. */
export function clientOf(services: Services, headers?: Record<string, string>) {
  const fetch = (request: Request) => handleApiRequest(services, request);
  return apiClient({ checker, baseUrl: services.config.publicUrl, headers, fetch });
}

export function callApi(
  services: Services,
  method: string,
  path: string,
  body?: unknown,
  headers?: Record<string, string>,
) {
  return clientOf(services).api(method, path, body, headers);
}

async function addWorkspace(services: Services) {
  const { db, clock } = services;
  const { id } = await db.workspace.create({
    data: { name: "Test", createdAt: clock.now(), logHead: { create: {} } },
  });
  const addKey = async (scope: "read" | "write" | "send") => {
    const key = randomBytes(24).toString("hex");
    await db.apiKey.create({
      data: {
        id: newId("key", clock.now()),
        workspaceId: id,
        name: scope,
        scope,
        hash: hashToken(key),
        hint: key.slice(-4),
        createdAt: clock.now(),
      },
    });
    return key;
  };
  const key = await addKey("write");
  const context: Context = {
    ...services,
    workspaceId: id,
    actor: { type: "system", id: null, name: "Test" },
  };
  return { id, key, addKey, context, ...clientOf(services, { authorization: `Bearer ${key}` }) };
}

/** Postern's services inside the test's process, on a real database of their own and a clock that can jump. */
export async function startHarness({ env, resolver = loopbackResolver }: HarnessOptions = {}) {
  const database = await createTestDatabase();
  const folder = temporaryFolder();
  const graph = await startGraphStandIn();
  const clock = new TestClock();
  const config = readConfig({
    DATABASE_URL: database.url,
    POSTERN_DATA_DIR: folder.path,
    POSTERN_SECRET_KEY: randomBytes(32).toString("hex"),
    POSTERN_ALLOWED_NETWORKS: "127.0.0.0/8",
    POSTERN_GRAPH_URL: graph.url,
    POSTERN_PUBLIC_URL: "https://postern.test",
    POSTERN_LOG_LEVEL: process.env.POSTERN_LOG_LEVEL ?? "silent",
    ...env,
  });
  const cleanups: (() => Promise<unknown>)[] = [database.drop, graph.stop, async () => folder.remove()];
  /** Each set of services stands for one process. */
  const addServices = () => {
    const services = createServices(config, { clock, resolver });
    cleanups.push(() => services.close());
    return services;
  };
  const services = addServices();
  return {
    services,
    clock,
    graph,
    addServices,
    addWorkspace: () => addWorkspace(services),
    onStop: (cleanup: () => Promise<unknown>) => cleanups.push(cleanup),
    async stop() {
      for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
    },
  };
}

export type Harness = Awaited<ReturnType<typeof startHarness>>;
export type TestWorkspace = Awaited<ReturnType<typeof addWorkspace>>;
