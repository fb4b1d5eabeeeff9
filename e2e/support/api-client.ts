import addFormats from "ajv-formats";
import { Ajv2020 } from "ajv/dist/2020.js";
import createClient from "openapi-fetch";
import type { paths } from "@/components/api/generated/openapi";

const pointer = (...parts: string[]) =>
  parts.map((part) => encodeURIComponent(part.replaceAll("/", "~1"))).join("/");

/** Checks values against an OpenAPI document, given as text. Its functions throw at a difference. */
export function openApiChecker(documentText: string) {
  const document = JSON.parse(documentText);
  const ajv = new Ajv2020({ strict: false, validateSchema: false });
  addFormats(ajv);
  ajv.addSchema(document, "api");
  const routes = Object.keys(document.paths).map((path) => ({
    path,
    pattern: new RegExp(`^${path.replace(/\{\w+\}/g, "[^/]+")}/?$`),
  }));

  function checkJson(what: string, where: string[], value: unknown) {
    const validate = ajv.getSchema(`api#/${pointer(...where, "content", "application/json", "schema")}`)!;
    if (!validate(value)) throw new Error(`${what} differs from OpenAPI: ${ajv.errorsText(validate.errors)}`);
  }

  async function checkResponse(request: Request, response: Response) {
    const { pathname } = new URL(request.url);
    const method = request.method === "HEAD" ? "get" : request.method.toLowerCase();
    const what = `The ${response.status} to ${request.method} ${pathname}`;
    const route = routes.find(({ path, pattern }) => pattern.test(pathname) && document.paths[path][method]);
    if (!route && (!response.ok || !pathname.startsWith("/v1/"))) return;
    const responses = route ? document.paths[route.path][method].responses : {};
    const status = response.ok || response.status in responses ? String(response.status) : "default";
    if (!route || !responses[status]) throw new Error(`${what} is not in OpenAPI. Run "npm run openapi".`);
    const { content } = responses[status];
    if (request.method === "HEAD" || !content["application/json"]?.schema) return;
    const [type = ""] = response.headers.get("content-type")?.split(";") ?? [];
    if (type !== "application/json" && content[type]) return;
    checkJson(what, ["paths", route.path, method, "responses", status], await response.clone().json());
  }

  return {
    checkResponse,
    checkWebhook: (body: { type: string }) =>
      checkJson(body.type, ["webhooks", body.type, "post", "requestBody"], body),
  };
}

interface ClientOptions {
  checker: ReturnType<typeof openApiChecker>;
  baseUrl: string;
  headers?: Record<string, string>;
  fetch?: (request: Request) => Promise<Response>;
}

/** The client generated from docs/openapi.json, which checks every response against the document. */
export function apiClient({ checker, ...options }: ClientOptions) {
  const client = createClient<paths>(options);
  client.use({ onResponse: ({ request, response }) => checker.checkResponse(request, response) });

  /** The same client without its types, so that a test can send what they forbid. A string body is sent as it is. */
  async function api(method: string, pathAndQuery: string, body?: unknown, headers?: Record<string, string>) {
    const [path, ...query] = pathAndQuery.split("?");
    const { data, error, response } = await (client.request as any)(method, path, {
      headers,
      body,
      bodySerializer: (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value)),
      querySerializer: () => query.join("?"),
      parseAs: "arrayBuffer",
    });
    const bytes = Buffer.from(data ?? (error ? JSON.stringify(error) : ""));
    const text = bytes.toString();
    const isJson = text && response.headers.get("content-type")?.startsWith("application/json");
    return {
      status: response.status as number,
      headers: response.headers as Headers,
      bytes,
      text,
      body: isJson ? JSON.parse(text) : undefined,
    };
  }

  return { client, api };
}
