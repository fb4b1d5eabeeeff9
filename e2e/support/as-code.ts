import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { applyCommand } from "@/cli/remote/as-code/apply-command";
import { pullCommand } from "@/cli/remote/as-code/pull-command";
import { handleApiRequest } from "@/lib/api/handlers/handle-request";
import { StartupError } from "@/lib/base/errors";
import { postern, temporaryFolder } from "./command";
import { clientOf, type Harness } from "./harness";
import { openPipeline } from "./pipeline";

/** A file of the running test's own. */
export function fileWith(content: string | Buffer) {
  const folder = temporaryFolder();
  onTestFinished(folder.remove);
  const file = join(folder.path, "postern.yaml");
  writeFileSync(file, content);
  return file;
}

/** Runs a command inside the test's process, and gives what a terminal would show. */
async function watch(command: () => Promise<void>, env: Record<string, string> = {}) {
  const [stdout, stderr] = [[] as string[], [] as string[]];
  const spies = [
    vi.spyOn(console, "log").mockImplementation((line) => void stdout.push(`${line}\n`)),
    vi.spyOn(console, "error").mockImplementation((line) => void stderr.push(`${line}\n`)),
  ];
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  try {
    await command().catch((error) => {
      if (!(error instanceof StartupError)) throw error;
      stderr.push(error.message.replace(/^\S*postern\.yaml/gm, "postern.yaml"));
      process.exitCode = 1;
    });
    return { stdout: stdout.join(""), stderr: stderr.join(""), exitCode: process.exitCode ?? 0 };
  } finally {
    process.exitCode = undefined;
    vi.unstubAllEnvs();
    for (const spy of spies) spy.mockRestore();
  }
}

/** What befalls a change: its answer is lost, or it is carried out and the command then gets no further. */
type Fault = "lose the answer" | "cut off" | undefined;

/** A workspace whose API is served on loopback, for `pull` and `apply`. */
export async function openAsCode(harness: Harness) {
  const workspace = await openPipeline(harness);
  const server = createServer(async (request, response) => {
    const { method = "GET", url = "" } = request;
    const text = Buffer.concat(await request.toArray()).toString();
    const headers = request.headers as Record<string, string>;
    const call = new Request(harness.services.config.publicUrl + url, {
      method,
      headers,
      body: text || null,
    });
    const answer = await handleApiRequest(harness.services, call);
    const body = await answer.json();
    // The minute passes on the test's clock, so the command need not wait for it.
    if (answer.status === 429) {
      harness.clock.advanceTo(new Date(harness.clock.now().getTime() + 60_000));
      body.error.details.retry_after_seconds = 0;
    }
    const isChange = method !== "GET" && url !== "/v1/url-checks";
    if (isChange) world.changes.push(`${method} ${url}`);
    const fault = isChange ? await world.afterChange(world.changes.length) : undefined;
    if (fault === "lose the answer") response.destroy();
    else if (fault === "cut off") response.writeHead(400).end('{"error": {"message": "Cut off."}}');
    else response.writeHead(answer.status).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const api = { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, apiKey: workspace.key };

  const world = {
    ...workspace,
    /** The calls of the latest `apply` that could change something. */
    changes: [] as string[],
    afterChange: (async () => undefined) as (count: number) => Promise<Fault>,
    apply(yaml: string, { env, ...options }: Record<string, any> = {}) {
      world.changes = [];
      return watch(() => applyCommand(fileWith(yaml), { ...api, ...options }), env);
    },
    pull: async (options = {}) => (await watch(() => pullCommand({ ...api, ...options }))).stdout,
    /** The built program. */
    async postern(args: string[]) {
      const command = postern(args, { env: { POSTERN_URL: api.url, POSTERN_API_KEY: api.apiKey } });
      return { exitCode: await command.exited, stdout: command.stdout(), stderr: command.stderr() };
    },
    list: async (path: string) => (await workspace.api("GET", `${path}?limit=200`)).body.data.reverse(),
    async client(externalId: string) {
      const [client] = (await workspace.api("GET", `/v1/clients?external_id=${externalId}`)).body.data;
      const headers = { authorization: `Bearer ${workspace.key}`, "postern-workspace": client.id };
      return { ...client, api: clientOf(harness.services, headers).api };
    },
  };
  return world;
}
