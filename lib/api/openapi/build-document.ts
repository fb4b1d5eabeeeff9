import { API_VERSION } from "@/lib/log/events/schemas";
import type { Operation } from "../operation";
import { describeIngest } from "./describe-ingest";
import { describeOperation, SHARED_PARAMETERS } from "./describe-operation";
import { DELIVERY_PARAMETERS, describeWebhooks } from "./describe-webhooks";
import { SchemaBook } from "./schema-book";

const SECURITY_SCHEMES = {
  apiKey: {
    type: "http",
    scheme: "bearer",
    description:
      "A key of one workspace. With the header Postern-Workspace, it acts in one of that workspace's clients.",
  },
  login: {
    type: "apiKey",
    in: "header",
    name: "Cookie",
    description:
      "The console's login, from its own pages only. The Postern-Workspace header picks the workspace.",
  },
};

/** The OpenAPI document as JSON text. It is the same for every installation. */
export function buildDocument(operations: readonly Operation[]): string {
  const book = new SchemaBook();
  const paths: Record<string, object> = {};
  for (const operation of operations) {
    const { path, method } = operation;
    paths[path] = { ...paths[path], [method.toLowerCase()]: describeOperation(book, operation) };
  }
  const document = {
    openapi: "3.1.0",
    info: {
      title: "Postern",
      version: API_VERSION,
      description: "A gateway for WhatsApp Cloud API webhooks that never loses an event.",
      license: { name: "MIT", identifier: "MIT" },
    },
    servers: [{ url: "/" }],
    tags: [...new Set([...operations.map(({ tag }) => tag), "Ingest"])].map((name) => ({ name })),
    paths: { ...paths, ...describeIngest(book) },
    webhooks: describeWebhooks(book),
    components: {
      securitySchemes: SECURITY_SCHEMES,
      parameters: { ...SHARED_PARAMETERS, ...DELIVERY_PARAMETERS },
      schemas: book.components(),
    },
  };
  return `${JSON.stringify(document, null, 2)}\n`;
}
