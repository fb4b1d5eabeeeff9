import type { Operation } from "@/lib/api/operation";
import { OPERATIONS } from "@/lib/api/routes/operations";
import { PosternError } from "@/lib/base/errors";
import { normalizeId } from "@/lib/base/input";

export interface Match {
  operation: Operation;
  params: Record<string, string>;
}

const ROUTES = OPERATIONS.map((operation) => ({
  operation,
  // Ids hold nothing that needs escaping, so only the spaces of a careless paste are let through.
  pattern: new RegExp(
    `^${operation.path.replaceAll(".", "\\.").replace(/\{(\w+)\}/g, "(?:%20)*(?<$1>[\\w-]{1,100})(?:%20)*")}/?$`,
  ),
}));

export function findOperation(method: string, pathname: string): Match {
  const routes = ROUTES.filter(({ pattern }) => pattern.test(pathname));
  const route = routes.find(({ operation }) => operation.method === (method === "HEAD" ? "GET" : method));
  if (route) {
    const params = Object.entries(route.pattern.exec(pathname)?.groups ?? {});
    return {
      operation: route.operation,
      params: Object.fromEntries(params.map(([name, id]) => [name, normalizeId(id)])),
    };
  }
  if (routes.length === 0) {
    throw new PosternError("not_found", "There is nothing at this path. /v1/openapi.json lists the routes.");
  }
  const allowed = [...new Set(routes.map(({ operation }) => operation.method))];
  throw new PosternError("method_not_allowed", `Use ${allowed.join(" or ")} on this path.`, {
    allowed_methods: allowed,
  });
}
