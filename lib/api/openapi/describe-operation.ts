import { STATUS_CODES } from "node:http";
import type { z } from "zod";
import { MAX_KEY_LENGTH } from "@/lib/api/operation";
import type { ErrorCode } from "@/lib/base/errors";
import type { Access, Operation } from "../operation";
import { describeErrors } from "./describe-errors";
import { jsonContent, type SchemaBook } from "./schema-book";

const WHO_MAY: Record<Access, string> = {
  public: "Needs no credentials.",
  person: "Needs a login.",
  login: "Needs a login, which may be through a portal link.",
  read: "Needs a read or write key, or any role.",
  operate: "Needs a write key, an operator or an owner.",
  configure: "Needs a write key or an owner.",
  own: "Needs an owner's login.",
};

export const SHARED_PARAMETERS = {
  IdempotencyKey: {
    name: "Idempotency-Key",
    in: "header",
    description:
      "For 24 hours the same request gets the first answer again, and a different one gets conflict.",
    schema: { type: "string", maxLength: MAX_KEY_LENGTH },
  },
};

export function pathParameters(path: string): object[] {
  return [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
}

function queryParameters(book: SchemaBook, query: z.ZodType): object[] {
  const { properties = {}, required = [] } = book.input(query);
  return Object.entries(properties).map(([name, property]) => {
    const { description, ...schema } = property as { description?: string };
    return { name, in: "query", required: required.includes(name) || undefined, description, schema };
  });
}

function securityOf(access: Access): object[] {
  if (access === "public") return [];
  return ["person", "login", "own"].includes(access) ? [{ login: [] }] : [{ apiKey: [] }, { login: [] }];
}

function errorsOf({ access, method, path, query, errors = [] }: Operation): ErrorCode[] {
  const codes = [...errors];
  if (access !== "public") codes.push("unauthorized", "forbidden");
  // Any call can name a workspace that is not there.
  if (access !== "public" || path.includes("{")) codes.push("not_found");
  // A change's body is read and checked even where the operation takes none.
  if (method !== "GET") codes.push("invalid_json", "payload_too_large");
  if (method !== "GET" || query) codes.push("validation_failed");
  // An Idempotency-Key that another request has used.
  if (method === "POST") codes.push("conflict");
  return codes;
}

function successesOf(book: SchemaBook, operation: Operation): Record<string, object> {
  const { status = 200, response, otherResponses, produces, alsoProduces, mayBeText } = operation;
  const files = produces && Object.fromEntries([produces].flat().map((type) => [type, {}]));
  const described = Object.fromEntries(
    Object.entries({ ...otherResponses, [status]: response }).map(([code, schema]) => [
      code,
      {
        description: STATUS_CODES[code],
        content: files || {
          ...jsonContent(book.output(schema)),
          ...(mayBeText && { "text/plain": {} }),
          ...(alsoProduces && { [alsoProduces]: {} }),
        },
      },
    ]),
  );
  if (!operation.takesRange) return described;
  return {
    ...described,
    206: { description: STATUS_CODES[206], content: files },
    416: { description: STATUS_CODES[416], content: files },
  };
}

export function describeOperation(book: SchemaBook, operation: Operation): object {
  const { id, method, path, tag, summary, description, access, query, body } = operation;
  const parameters = [
    ...pathParameters(path),
    ...(query ? queryParameters(book, query) : []),
    ...(method === "POST" ? [{ $ref: "#/components/parameters/IdempotencyKey" }] : []),
  ];
  const bodySchema = body && book.input(body);
  return {
    operationId: id,
    tags: [tag],
    summary,
    description: [description, WHO_MAY[access], operation.takesSendKey && "A send key may call it too."]
      .filter(Boolean)
      .join(" "),
    security: securityOf(access),
    parameters: parameters.length > 0 ? parameters : undefined,
    requestBody: bodySchema && {
      required: bodySchema.type !== "object" || Boolean(bodySchema.required?.length),
      content: jsonContent(bodySchema),
    },
    responses: { ...successesOf(book, operation), ...describeErrors(book, errorsOf(operation)) },
  };
}
