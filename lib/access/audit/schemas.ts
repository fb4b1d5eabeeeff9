import { z } from "zod";
import { listOf, normalizeId, text, time } from "@/lib/base/input";
import { timestamp } from "@/lib/base/output";
import { idPageQuery } from "@/lib/base/pages";

const ids = listOf(text(100).overwrite(normalizeId)).optional();

export const listAuditSchema = z.strictObject({
  ...idPageQuery,
  action: listOf(text(100).toLowerCase())
    .optional()
    .describe('Exact actions, or families such as "endpoint.*".'),
  actor_id: ids.describe("Ids of members or API keys."),
  target_id: ids,
  from: time.optional().describe("Inclusive. An ISO 8601 time with any offset, or a date."),
  to: time.optional().describe("Exclusive."),
});

export const auditEntrySchema = z
  .object({
    id: z.string(),
    action: z.string().describe("What happened to what, such as endpoint.paused."),
    actor: z.object({
      type: z.string().describe("user, api_key, portal or system."),
      id: z.string().nullable(),
      name: z.string().describe("The email address or the key's name at the time."),
    }),
    target_id: z.string(),
    details: z.record(z.string(), z.unknown()),
    created_at: timestamp,
  })
  .meta({ id: "AuditEntry" });

export const listAuditActorsSchema = z.strictObject(idPageQuery);

export const auditActorSchema = z
  .object({
    type: z.string().describe("user, api_key or portal."),
    id: z.string(),
    name: z.string().describe("The email address or the key's name in their latest entry."),
    has_access: z.boolean().describe("False for a former member or a revoked key."),
  })
  .meta({ id: "AuditActor" });

export type AuditActor = z.infer<typeof auditActorSchema>;
export type AuditEntry = z.infer<typeof auditEntrySchema>;
export type ListAuditInput = z.infer<typeof listAuditSchema>;
