import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { clusterDirIn, clusterUrl } from "@/cli/postgres/cluster";
import { packageRoot } from "@/lib/base/config/package";
import { META_SIGNATURE_HEADER, signAsMeta } from "@/lib/base/signing/meta-signature";
import { apiClient, openApiChecker } from "./api-client";
import { postern, runNode, temporaryFolder } from "./command";
import { createTestDatabase } from "./database";
import { freePort } from "./free-port";
import { startGraphStandIn } from "./graph-stand-in";

const ADMIN = { email: "owner@example.com", password: "correct horse battery" };
// The same for every product, so that those which share a database understand each other.
const API_KEY = "test-api-key-0123456789-0123456789";
const SECRET_KEY = "test-secret-key-0123456789-0123456789";

const checker = openApiChecker(readFileSync(join(packageRoot, "docs/openapi.json"), "utf8"));

export interface ProductOptions {
  /** Added last. `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  role?: "web" | "worker";
  /** Another product's or a test's own database, which `stop` then leaves alone. */
  databaseUrl?: string;
  /** Use the private PostgreSQL and the generated key of this data folder, which `stop` leaves alone. */
  dataDir?: string;
  /** Plain `next start`: no custom server and no worker. Nothing creates the owner, so share a database. */
  nextStart?: boolean;
  /** `false` leaves the first owner to be created through `setupUrl`. */
  owner?: boolean;
  /** Another build of the `postern` command. */
  program?: string;
}

/** The built product in processes of its own, on a free port, allowed to deliver to loopback. */
export async function startProduct(options: ProductOptions = {}) {
  const { role, nextStart, owner = true } = options;
  const database = options.databaseUrl || options.dataDir ? undefined : await createTestDatabase();
  const folder = temporaryFolder();
  const port = options.env?.PORT ?? String(await freePort());
  const graph = await startGraphStandIn();
  const env = {
    PORT: port,
    POSTERN_DATA_DIR: options.dataDir ?? join(folder.path, "data"),
    DATABASE_URL: options.databaseUrl ?? database?.url,
    POSTERN_SECRET_KEY: options.dataDir ? undefined : SECRET_KEY,
    POSTERN_ALLOWED_NETWORKS: "127.0.0.0/8",
    POSTERN_GRAPH_URL: graph.url,
    ...(owner && {
      POSTERN_ADMIN_EMAIL: ADMIN.email,
      POSTERN_ADMIN_PASSWORD: ADMIN.password,
      POSTERN_API_KEY: API_KEY,
    }),
    ...options.env,
  };
  const where = { env, cwd: folder.path };
  const next = join(packageRoot, "node_modules/next/dist/bin/next");
  const command = nextStart
    ? runNode([next, "start", packageRoot, "--hostname", "127.0.0.1"], {
        ...where,
        env: { ...env, __NEXT_PROCESSED_ENV: "true" },
      })
    : postern(["start", ...(role ? ["--role", role] : [])], where, options.program);

  async function stop(signal?: NodeJS.Signals) {
    const exitCode = await command.stop(signal);
    await graph.stop();
    await database?.drop();
    folder.remove();
    return exitCode;
  }

  await command.waitForOutput(nextStart ? /Ready in/ : /Postern is running[^]*Queue/).catch(async (error) => {
    await stop();
    throw error;
  });
  const url = `http://127.0.0.1:${port}`;
  const { api, client } = apiClient({
    // Another build answers by its own document.
    checker: options.program ? { ...checker, checkResponse: async () => {} } : checker,
    baseUrl: url,
    headers: { authorization: `Bearer ${API_KEY}` },
  });

  /** Posts a body as Meta would, and gives the status. */
  async function ingest(source: { id: string; secret: string }, body: string | Buffer) {
    const response = await fetch(`${url}/ingest/${source.id}`, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        [META_SIGNATURE_HEADER]: signAsMeta(source.secret, body),
      },
      body,
    });
    await response.arrayBuffer();
    return response.status;
  }

  return {
    ...command,
    url,
    env,
    graph,
    apiKey: API_KEY,
    admin: ADMIN,
    dataDir: env.POSTERN_DATA_DIR,
    databaseUrl: env.DATABASE_URL ?? clusterUrl(clusterDirIn(env.POSTERN_DATA_DIR)),
    setupUrl: /one-time link:\s+(\S+)/.exec(command.output())?.[1],
    api,
    client,
    ingest,
    async addSource(
      name = "Test app",
    ): Promise<{ id: string; secret: string; ingest_url: string; verify_token: string }> {
      const secret = randomBytes(16).toString("hex");
      const { status, body, text } = await api("POST", "/v1/sources", { name, app_secret: secret });
      if (status !== 201) throw new Error(`The source was refused: ${text}`);
      return { ...body, secret };
    },
    /** The pid of one of the supervisor's live children. */
    pidOf(child: "web" | "worker" | "postgres") {
      const title = child === "postgres" ? "/postgres -D" : `postern ${child}`;
      const row = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,args="], { encoding: "utf8" })
        .split("\n")
        .map((line) => line.trim().split(/ +/))
        .find(([, parent, ...args]) => Number(parent) === command.pid && args.join(" ").includes(title));
      if (!row) throw new Error(`No ${child} process is running.`);
      return Number(row[0]);
    },
    stop,
  };
}

export type Product = Awaited<ReturnType<typeof startProduct>>;
