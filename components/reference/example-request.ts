import { type ApiDocument, type Entry, resolve } from "./api-document";
import { skeletonOf } from "./describe-schema";

export function exampleRequest(document: ApiDocument, entry: Entry, origin: string): string {
  const query = (entry.parameters ?? [])
    .map((parameter) => resolve(document, parameter))
    .filter((parameter) => parameter.in === "query" && parameter.required)
    .map(({ name, schema = {} }) => `${name}=${String(skeletonOf(document, schema, name))}`);
  const url =
    origin + entry.path.replace(/\{(\w+)\}/g, "<$1>") + (query.length > 0 ? `?${query.join("&")}` : "");
  const authorization = '-H "Authorization: Bearer $POSTERN_API_KEY"';
  if (entry.responses?.[101]) return `npx wscat -c '${url.replace(/^http/, "ws")}' \\\n  ${authorization}`;

  const body = entry.requestBody?.content?.["application/json"]?.schema;
  return [
    `curl ${entry.method === "GET" ? "" : `-X ${entry.method} `}'${url}'`,
    ...(entry.security?.length === 0 ? [] : [authorization]),
    ...(body
      ? ["-H 'Content-Type: application/json'", `-d '${JSON.stringify(skeletonOf(document, body))}'`]
      : []),
  ].join(" \\\n  ");
}
