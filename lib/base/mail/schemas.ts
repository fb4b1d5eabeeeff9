import { z } from "zod";

export const mailStateSchema = z
  .enum(["waiting", "sent", "saved", "failed"])
  .describe("saved means written to a file.");

export type MailState = z.infer<typeof mailStateSchema>;
