import { z } from "zod";
import { answerShape } from "@/lib/base/http/answer";
import { timestamp } from "@/lib/base/output";

export const verificationSchema = z
  .object({ at: timestamp, ...answerShape })
  .omit({ response_headers: true })
  .meta({ id: "Verification" });

export type Verification = z.infer<typeof verificationSchema>;
