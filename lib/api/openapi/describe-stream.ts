import { envelopeSchema } from "@/lib/events/schemas";
import { describeErrors } from "./describe-errors";
import { jsonContent, type SchemaBook } from "./schema-book";

/** The WebSocket, whose upgrade is answered outside the API's pipeline. */
export function describeStream(book: SchemaBook): Record<string, object> {
  return {
    "/v1/stream": {
      get: {
        operationId: "streamEvents",
        tags: ["Events"],
        summary: "Stream events over a WebSocket",
        description:
          "Sends everything after since, then live events, in seq order with no gap or repeat. Revoking the key closes it. Needs any key or role.",
        security: [{ apiKey: [] }, { login: [] }],
        parameters: [
          {
            name: "since",
            in: "query",
            description: "The last seq that you have. Without it, only live events are sent.",
            schema: { type: "integer", minimum: 0 },
          },
          { name: "include_raw", in: "query", schema: { type: "boolean", default: true } },
        ],
        responses: {
          101: {
            description: "Each text frame is one event",
            content: jsonContent(book.output(envelopeSchema)),
          },
          ...describeErrors(book, ["unauthorized", "not_found", "validation_failed"]),
        },
      },
    },
  };
}
