import { randomBytes } from "node:crypto";
import type { APIRequestContext } from "@playwright/test";
import { administer } from "@/e2e/support/database";
import type { Product } from "@/e2e/support/product";
import type { Role } from "@/lib/access/permissions";

/** A new workspace of the signed-in `owner`, with shortcuts for arranging it. */
export async function createWorkspace(product: Product, owner: APIRequestContext) {
  const headers: Record<string, string> = { origin: product.url };

  /** Gives the answer's body, and throws at a refusal. */
  async function api(method: string, path: string, data?: unknown): Promise<any> {
    const response = await owner.fetch(path, { method, data, headers });
    const text = await response.text();
    if (!response.ok()) throw new Error(`${method} ${path} answered ${response.status()}: ${text}`);
    return text ? JSON.parse(text) : undefined;
  }

  const name = `Shop ${randomBytes(3).toString("hex")}`;
  const { id }: { id: string } = await api("POST", "/v1/workspaces", { name });
  headers["postern-workspace"] = id;

  async function addSource(fields: { app_secret?: string; [field: string]: unknown } = {}) {
    const secret = fields.app_secret ?? randomBytes(16).toString("hex");
    return {
      ...(await api("POST", "/v1/sources", { name: "Test app", app_secret: secret, ...fields })),
      secret,
    };
  }
  let firstSource: ReturnType<typeof addSource> | undefined;

  return {
    id,
    name,
    api,
    addSource,
    addEndpoint: (url: string, fields: object = {}) => api("POST", "/v1/webhooks", { url, ...fields }),
    /** Posts bodies in order as Meta would, to a source that is added on first use. */
    async ingest(...bodies: string[]) {
      const source = await (firstSource ??= addSource());
      for (const body of bodies) {
        const status = await product.ingest(source, body);
        if (status !== 200) throw new Error(`A body from Meta was answered ${status}.`);
      }
    },
    /** Changes the signed-in user's role here. It binds `api` too, so arrange first. */
    async becomeRole(role: Role) {
      await administer(
        `UPDATE memberships SET role = '${role}' WHERE workspace_id = '${id}'`,
        product.databaseUrl,
      );
    },
  };
}

export type Workspace = Awaited<ReturnType<typeof createWorkspace>>;
