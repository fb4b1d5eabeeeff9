import { z } from "zod";
import { KEY_SCOPES } from "@/lib/access/permissions";
import { oneOf, text } from "@/lib/base/input";
import { timestamp } from "@/lib/base/output";
import { idPageQuery } from "@/lib/base/pages";

export const createKeySchema = z.strictObject({
  name: text(100).describe("What will use the key."),
  scope: oneOf(KEY_SCOPES).describe("A send key only sends messages, marks them read and lists templates."),
});

export const listKeysSchema = z.strictObject(idPageQuery);

export const apiKeySchema = z
  .object({
    id: z.string(),
    name: z.string(),
    scope: z.enum(KEY_SCOPES),
    hint: z.string().describe("The key's last four characters."),
    created_by: z.string().nullable(),
    created_at: timestamp,
    last_used_at: timestamp.nullable().describe("Kept to the minute."),
    revoked_at: timestamp.nullable(),
  })
  .meta({ id: "ApiKey" });

export const newApiKeySchema = apiKeySchema
  .extend({ key: z.string().describe("Shown this once.") })
  .meta({ id: "NewApiKey" });

export type ApiKey = z.infer<typeof apiKeySchema>;
export type NewApiKey = z.infer<typeof newApiKeySchema>;
export type CreateKeyInput = z.infer<typeof createKeySchema>;
