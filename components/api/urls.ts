import { defaultPathSerializer } from "openapi-fetch";
import type { CallArguments, PathOf, RequestOf } from "./operations";
import { currentWorkspaceId } from "./workspace";

type QueryValue = string | number | boolean | null | undefined;
export type QueryParams = Record<string, QueryValue | readonly QueryValue[]>;

/** Empty values are left out, and a list is repeated. */
export function queryString(params: Record<string, unknown> = {}): string {
  const query = new URLSearchParams();
  for (const [name, values] of Object.entries(params)) {
    for (const value of [values].flat()) {
      if (value !== undefined && value !== null && value !== "") query.append(name, String(value));
    }
  }
  return query.toString();
}

/** A link to a page of the console. */
export function withQuery(path: string, params?: QueryParams): string {
  const query = queryString(params);
  return query ? `${path}?${query}` : path;
}

/** For what the browser loads by itself: a download, an image, the stream. Those cannot name the workspace in a header. */
export function apiUrl<Path extends PathOf<"get">, Given>(
  path: Path,
  ...request: CallArguments<Given, RequestOf<"get", Path>>
): string;
export function apiUrl(path: string, request: { path?: QueryParams; query?: QueryParams } = {}): string {
  return withQuery(defaultPathSerializer(path, request.path ?? {}), {
    ...request.query,
    workspace: currentWorkspaceId(),
  });
}
