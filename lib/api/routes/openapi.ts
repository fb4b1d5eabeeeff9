import { z } from "zod";
import { JsonText } from "@/lib/base/output";
import { buildDocument } from "../openapi/build-document";
import { defineOperation, type Operation } from "../operation";

/** Takes a function, because the list that it describes holds this operation too. */
export function openApiOperation(allOperations: () => readonly Operation[]): Operation {
  return defineOperation({
    id: "getOpenApiDocument",
    method: "GET",
    path: "/v1/openapi.json",
    tag: "OpenAPI",
    summary: "Get this document",
    access: "public",
    response: z.record(z.string(), z.unknown()),
    run: async ({ shared }) =>
      new JsonText([shared("OpenAPI document", () => Buffer.from(buildDocument(allOperations())))]),
  });
}
