export const DOCUMENT_PATH = "/v1/openapi.json";

// The parts of an OpenAPI 3.1 document that the reference shows.

export interface Schema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
}

export interface Payload {
  $ref?: string;
  description?: string;
  content?: Record<string, { schema?: Schema; example?: unknown }>;
}

interface Parameter {
  $ref?: string;
  name: string;
  in: string;
  required?: boolean;
  description?: string;
  schema?: Schema;
}

interface OperationObject {
  operationId?: string;
  tags?: string[];
  summary?: string;
  description?: string;
  security?: object[];
  parameters?: Parameter[];
  requestBody?: Payload;
  responses?: Record<string, Payload>;
}

type Paths = Record<string, Record<string, OperationObject>>;

export interface ApiDocument {
  info: { version: string };
  paths: Paths;
  webhooks?: Paths;
}

/** The document says of itself only that it is an object. Its shape is the OpenAPI standard's. */
export function asApiDocument(answer: object): ApiDocument {
  return answer as ApiDocument;
}

export interface Entry extends OperationObject {
  id: string;
  group: string;
  title: string;
  method: string;
  /** For a webhook, the event's type. */
  path: string;
  isWebhook: boolean;
}

function entriesIn(paths: Paths, isWebhook: boolean): Entry[] {
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      id: operation.operationId ?? path,
      group: isWebhook ? "Sent to your endpoint" : (operation.tags?.[0] ?? "Other"),
      title: isWebhook ? path : (operation.summary ?? path),
      method: method.toUpperCase(),
      path,
      isWebhook,
    })),
  );
}

export function entriesOf({ paths, webhooks = {} }: ApiDocument): Entry[] {
  return [...entriesIn(paths, false), ...entriesIn(webhooks, true)];
}

/** Follows a `$ref`. What stands beside it wins over what it points to. */
export function resolve<Part extends { $ref?: string }>(document: ApiDocument, part: Part): Part {
  const { $ref, ...beside } = part;
  if (!$ref) return part;
  const target = $ref
    .split("/")
    .slice(1)
    .reduce<unknown>((parent, key) => (parent as Record<string, unknown>)[key], document);
  return { ...resolve(document, target as Part), ...beside };
}
