import { z } from "zod";
import { timestamp } from "@/lib/base/output";
import { SIGNATURE_HEADER } from "@/lib/base/signing/timestamped-signature";
import { listEventTypes } from "@/lib/log/events/list-event-types";
import { envelopeSchema } from "@/lib/log/events/schemas";
import { jsonContent, type SchemaBook } from "./schema-book";

const HEADERS = {
  [SIGNATURE_HEADER]:
    't=<unix seconds>,v1=<hex HMAC-SHA256 of t + "." + body, keyed with the whole secret>. During a rotation there are two v1.',
  "X-WhaBuzz-Event-Id": "As in the body.",
  "X-WhaBuzz-Event-Type": "As in the body.",
  "X-WhaBuzz-Delivery-Id": "One for each chain of attempts.",
  "X-WhaBuzz-Attempt": "1, 2, 3 and so on.",
  "X-WhaBuzz-Received-At": "When Meta's POST arrived.",
  "X-WhaBuzz-Processing-Ms": "From that arrival to this attempt.",
};

export const DELIVERY_PARAMETERS = Object.fromEntries(
  Object.entries(HEADERS).map(([name, description]) => [
    name,
    { name, in: "header", required: true, description, schema: { type: "string" } },
  ]),
);

const challengeSchema = z.object({ challenge: z.string() });
const pingSchema = challengeSchema
  .extend({ type: z.literal("webhook.verify"), endpoint_id: z.uuid(), created_at: timestamp })
  .meta({ id: "VerifyPing" });

const header = (name: string): object => ({ $ref: `#/components/parameters/${name}` });

/** What Postern POSTs to an endpoint that has the default format. */
export function describeWebhooks(book: SchemaBook): Record<string, object> {
  const envelope = book.output(envelopeSchema);
  const events = listEventTypes().data.map(({ name, description, example: { raw, ...example } }) => {
    const schema = { allOf: [envelope, { type: "object" as const, properties: { type: { const: name } } }] };
    const post = {
      summary: description,
      security: [],
      parameters: Object.keys(HEADERS).map(header),
      requestBody: { required: true, content: jsonContent(schema, example) },
      responses: { "2XX": { description: "Received. Any other answer is retried." } },
    };
    return [name, { post }];
  });
  const ping = {
    summary: "Postern asks a new or changed endpoint to prove that it wants events.",
    security: [],
    parameters: [header(SIGNATURE_HEADER)],
    requestBody: { required: true, content: jsonContent(book.output(pingSchema)) },
    responses: {
      "2XX": {
        description: "The challenge, within 5 seconds",
        content: {
          "text/plain": { schema: { type: "string" } },
          ...jsonContent(book.output(challengeSchema)),
        },
      },
    },
  };
  return { "webhook.verify": { post: ping }, ...Object.fromEntries(events) };
}
