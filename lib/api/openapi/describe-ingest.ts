import { describeErrors } from "./describe-errors";
import { pathParameters } from "./describe-operation";
import { jsonContent, type SchemaBook } from "./schema-book";

const PATH = "/ingest/{source_id}";
const STRING = { type: "string" };

/** Meta's two calls, which are answered outside the API's pipeline. */
export function describeIngest(book: SchemaBook): Record<string, object> {
  const shared = { tags: ["Ingest"], security: [] };
  const content = { "text/plain": { schema: STRING } };
  const handshake = ["hub.mode", "hub.verify_token", "hub.challenge"];
  return {
    [PATH]: {
      get: {
        operationId: "answerHandshake",
        ...shared,
        summary: "Answer Meta's handshake",
        description: "Meta calls this when the callback URL is saved, with hub.mode=subscribe.",
        parameters: [
          ...pathParameters(PATH),
          ...handshake.map((name) => ({ name, in: "query", required: true, schema: STRING })),
        ],
        responses: {
          200: { description: "The challenge", content },
          ...describeErrors(book, ["forbidden", "not_found"]),
        },
      },
      post: {
        operationId: "receiveFromMeta",
        ...shared,
        summary: "Receive a POST from Meta",
        description: "Takes up to 4 MiB. Facts that are in the log already make no new event.",
        parameters: [
          ...pathParameters(PATH),
          {
            name: "X-Hub-Signature-256",
            in: "header",
            required: true,
            description: "sha256= and the hex HMAC-SHA256 of the body, keyed with the app secret.",
            schema: STRING,
          },
        ],
        requestBody: { required: true, content: jsonContent({ type: "object", additionalProperties: true }) },
        responses: {
          200: { description: "The body, its events and their deliveries are committed", content },
          ...describeErrors(book, [
            "invalid_json",
            "unauthorized",
            "not_found",
            "payload_too_large",
            "unavailable",
          ]),
        },
      },
    },
  };
}
