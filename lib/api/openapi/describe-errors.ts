import { z } from "zod";
import { ERROR_CODES, type ErrorCode } from "@/lib/base/errors";
import { STATUS_OF_ERROR } from "../responses";
import { jsonContent, type SchemaBook } from "./schema-book";

const errorSchema = z
  .object({
    error: z.object({
      code: z.enum(ERROR_CODES),
      message: z.string().describe("Says what to change."),
      details: z
        .record(z.string(), z.unknown())
        .describe(
          "Depends on the code. For validation_failed, fields lists each bad field's path and message.",
        ),
      request_id: z.string().describe("Finds the request in Postern's log."),
    }),
  })
  .meta({ id: "Error" });

/** The `responses` for these codes, and a default for those that any request can meet. */
export function describeErrors(book: SchemaBook, codes: ErrorCode[]): Record<string, object> {
  const content = jsonContent(book.output(errorSchema));
  const statuses = codes.map((code) => STATUS_OF_ERROR[code]);
  const describe = (status: number): string =>
    [...new Set(codes)].filter((code) => STATUS_OF_ERROR[code] === status).join(" or ");
  return {
    ...Object.fromEntries(statuses.map((status) => [status, { description: describe(status), content }])),
    default: { description: "Any other error, such as rate_limited or unavailable", content },
  };
}
