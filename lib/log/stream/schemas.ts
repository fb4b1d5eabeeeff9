import { z } from "zod";
import { queryBoolean, queryNumber } from "@/lib/base/input";

export const STREAM_PATH = "/v1/stream";

export const CLOSE_CODES = { restarting: 1001, failed: 1011, accessEnded: 4401, fellBehind: 4410 } as const;

export const streamQuerySchema = z.strictObject({
  since: queryNumber(0, Number.MAX_SAFE_INTEGER)
    .optional()
    .describe("Sends every event after this seq first. Without it, only live events."),
  include_raw: queryBoolean.default(true),
});
