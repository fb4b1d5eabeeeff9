import { createHmac } from "node:crypto";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { posternResult, temporaryFolder } from "@/e2e/support/command";
import { createTestDatabase } from "@/e2e/support/database";
import { startGraphStandIn } from "@/e2e/support/graph-stand-in";
import { movableClock } from "@/e2e/support/movable-clock";
import { startProduct, type Product } from "@/e2e/support/product";
import { startByteReceiver } from "./byte-receiver";
import { shiftDatabaseClock } from "./shifted-clock";

export const METRICS_TOKEN = "made-up-metrics-token";

/** The public URL is part of many answers, so it must not follow the port. Nothing connects to it. */
const SETTINGS = {
  POSTERN_PUBLIC_URL: "https://postern.example.com",
  POSTERN_METRICS_TOKEN: METRICS_TOKEN,
  POSTERN_MAX_ENDPOINTS: "20",
  // Nothing that has failed comes due by itself while a test compares.
  POSTERN_RETRY_SCHEDULE: "30m",
  POSTERN_CIRCUIT_TICK: "30m",
};

type Headers = Record<string, string>;

/** The ports of the receiver: the one that it is to listen on, or the one that stored URLs name. */
interface Ports {
  listenOn?: number;
  recorded?: number;
}

/** An empty database and data folder, with a receiver and a stand-in for Meta, on which the product runs at any date. */
export async function createInstallation(ports: Ports = {}) {
  const database = await createTestDatabase({ migrated: false });
  const folder = temporaryFolder();
  const dataDir = join(folder.path, "data");
  const receiver = await startByteReceiver(ports.listenOn);
  const graph = await startGraphStandIn();
  const clock = movableClock(folder.path);
  let product: Product | undefined;

  const environment = () => ({
    ...SETTINGS,
    DATABASE_URL: database.url,
    POSTERN_DATA_DIR: dataDir,
    POSTERN_GRAPH_URL: graph.url,
    ...clock.env,
    NODE_OPTIONS: `${clock.env.NODE_OPTIONS} --import=${pathToFileURL(join(import.meta.dirname, "recorded-world.mjs"))}`,
    RECORDED_WORLD: JSON.stringify({
      recordedPort: ports.recorded,
      presentPort: receiver.port,
    }),
  });

  async function request(path: string, init?: RequestInit) {
    const response = await fetch(`${product!.url}${path}`, { redirect: "manual", ...init });
    const bytes = Buffer.from(await response.arrayBuffer());
    return { status: response.status, headers: response.headers, bytes };
  }

  function callerWith(headers: Headers) {
    const send = (method: string, path: string, body?: object, more?: Headers) =>
      request(path, { method, headers: { ...headers, ...more }, body: body && JSON.stringify(body) });

    /** Gives the answer's JSON, and throws unless it is a success. */
    async function call(...what: Parameters<typeof send>) {
      const { status, bytes } = await send(...what);
      if (status >= 300) throw new Error(`${what[0]} ${what[1]} answered ${status}: ${bytes}`);
      return JSON.parse(bytes.toString());
    }

    /** Every item of a list. */
    async function list(path: string) {
      const first = `${path}${path.includes("?") ? "&" : "?"}limit=200`;
      const items: any[] = [];
      for (let next: string | null = first; next !== null;) {
        const page = await call("GET", next);
        items.push(...page.data);
        next = page.next_cursor && `${first}&cursor=${page.next_cursor}`;
      }
      return items;
    }

    return { headers, send, call, list, get: (path: string) => call("GET", path) };
  }

  async function stop() {
    await product?.stop();
    product = undefined;
  }

  return {
    databaseUrl: database.url,
    dataDir,
    receiver,
    graph,
    request,
    callerWith,
    stop,
    url: () => product!.url,
    now: clock.now,
    async setClock(time: number) {
      const offsetMs = time - Date.now();
      clock.setOffset(offsetMs);
      await shiftDatabaseClock(database.url, offsetMs);
    },
    async start(settings?: Record<string, string>) {
      const env = { ...environment(), ...settings };
      product = await startProduct({ databaseUrl: database.url, dataDir, owner: false, env });
    },
    /** Ends the supervisor's whole process group at once, as a power cut would. */
    async kill() {
      process.kill(-product!.pid, "SIGKILL");
      await stop();
    },
    async run(...args: string[]) {
      const { exitCode, stderr } = await posternResult(args, { env: environment(), cwd: folder.path });
      if (exitCode !== 0) throw new Error(`postern ${args[0]} failed: ${stderr}`);
    },
    /** Posts as Meta would, and gives the status. */
    async ingest(source: { id: string; secret: string }, body: string | Buffer) {
      const signature = createHmac("sha256", source.secret).update(body).digest("hex");
      const headers = { "x-hub-signature-256": `sha256=${signature}` };
      return (await request(`/ingest/${source.id}`, { method: "POST", headers, body: Buffer.from(body) }))
        .status;
    },
    /** Fills in the console's form, and gives the cookies that a browser would then hold. */
    async signIn({ email, password }: { email: string; password: string }) {
      const cookiesOf = ({ headers }: { headers: globalThis.Headers }) =>
        headers
          .getSetCookie()
          .map((cookie) => cookie.split(";")[0])
          .join("; ");
      const form = await request("/api/auth/csrf");
      const { csrfToken } = JSON.parse(form.bytes.toString());
      const body = new URLSearchParams({ csrfToken, email, password });
      const headers = { cookie: cookiesOf(form) };
      return cookiesOf(await request("/api/auth/callback/credentials", { method: "POST", headers, body }));
    },
    async remove() {
      await stop();
      await Promise.all([receiver.stop(), graph.stop(), database.drop()]);
      folder.remove();
    },
  };
}

export type Installation = Awaited<ReturnType<typeof createInstallation>>;
export type Caller = ReturnType<Installation["callerWith"]>;
