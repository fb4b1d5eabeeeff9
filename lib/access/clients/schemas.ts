import { z } from "zod";
import { DAY, HOUR, SECOND } from "@/lib/base/clock";
import { expectedValues, listOf, oneOf, text, wholeNumber } from "@/lib/base/input";
import { labelFields, labelFilter, labelsShape } from "@/lib/base/labels";
import { timestamp } from "@/lib/base/output";
import { datedPageQuery } from "@/lib/base/pages";
import { metaId } from "@/lib/whatsapp/schemas";

export const MAX_CLIENTS = 1000;
const MAX_ACCOUNTS = 100;
export const PORTAL_ROLES = ["viewer", "operator"] as const;

export const createClientSchema = z.strictObject({
  name: text(100),
  waba_ids: z
    .array(metaId, "Use a list of WhatsApp Business Account ids, each a string.")
    .max(MAX_ACCOUNTS, `Give at most ${MAX_ACCOUNTS} accounts.`)
    .describe("The WhatsApp Business Accounts whose events are this client's."),
  access_token: text(4000)
    .nullish()
    .describe("Used for this client in place of the source's. It should reach only the client's accounts."),
  ...labelFields,
});

export const updateClientSchema = createClientSchema.partial().extend({ expected: expectedValues });

export const listClientsSchema = z.strictObject({
  ...datedPageQuery,
  ...labelFilter,
  waba_id: listOf(metaId).optional(),
});

export const clientSchema = z
  .object({
    id: z.uuid().describe("A workspace's id. Send it as Postern-Workspace to act in the client."),
    name: z.string(),
    waba_ids: z.array(z.string()),
    has_access_token: z.boolean(),
    ...labelsShape,
    created_at: timestamp,
  })
  .meta({ id: "Client" });

export const createPortalLinkSchema = z.strictObject({
  role: oneOf(PORTAL_ROLES),
  expires_in: wholeNumber(1, (30 * DAY) / SECOND)
    .default(HOUR / SECOND)
    .describe("Seconds in which it must be used."),
});

export const portalLinkSchema = z
  .object({ url: z.string().describe("Shown this once."), expires_at: timestamp })
  .meta({ id: "PortalLink" });

export const revokedPortalLinksSchema = z
  .object({ links_revoked: z.int(), visits_ended: z.int() })
  .meta({ id: "RevokedPortalLinks" });

export const previewPortalLinkSchema = z.strictObject({
  token: text(200).describe("The token in the link."),
});

export const portalPreviewSchema = z
  .object({
    status: z.enum(["ready", "used", "expired"]),
    role: z.enum(PORTAL_ROLES),
    client: z.object({ id: z.uuid(), name: z.string() }),
    parent_name: z.string().describe("Whom to ask for a new link."),
  })
  .meta({ id: "PortalPreview" });

export type Client = z.infer<typeof clientSchema>;
export type CreateClientInput = z.infer<typeof createClientSchema>;
export type UpdateClientInput = z.infer<typeof updateClientSchema>;
export type ListClientsInput = z.infer<typeof listClientsSchema>;
export type CreatePortalLinkInput = z.infer<typeof createPortalLinkSchema>;
export type PortalLink = z.infer<typeof portalLinkSchema>;
export type RevokedPortalLinks = z.infer<typeof revokedPortalLinksSchema>;
export type PortalPreview = z.infer<typeof portalPreviewSchema>;
